// The CUDA back end's host side.
#include <algorithm>

#include "core/cancel.hpp"
#include "core/error.hpp"
#include "core/memory.hpp"
#include "core/threads.hpp"
#include "render/cuda/landing.hpp"
#include "render/cuda/launch.hpp"
#include "render/cuda/resident_columns.hpp"
#include "render/drawing_progress.hpp"
#include "render/gpu.hpp"

namespace hubble {
namespace cuda {
namespace {

constexpr size_t pieces_a_launch = 1 << 16;
constexpr uint32_t most_copied = 1 << 22;  // Particles that a plugin library gets at once.

// Half a multiprocessor's shared memory, less what the driver and the kernels' own variables take.
int tile_bytes_of(int device) {
  int bytes = 0;
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device), "starting");
  return std::min(bytes / 2 - 2048, 96 << 10);
}

// Those that the device must be given.
std::set<ColumnPtr> columns_of(std::span<const Batch> batches, int device) {
  std::set<ColumnPtr> columns;
  for (const Batch& batch : batches) {
    sources_of(batch, [&](const ColumnPtr& column) {
      if (column->address_on(device) == nullptr) columns.insert(column);
      return nullptr;
    });
  }
  return columns;
}

class GpuProjector final : public Projector {
 public:
  explicit GpuProjector(int device) : device_(device), tile_bytes_(tile_bytes_of(device)) {
    check(check_kernels(), "loading kernels that were built for other cards (see CMAKE_CUDA_ARCHITECTURES)");
    constexpr size_t piece_bytes = 2 * pieces_a_launch * sizeof(Piece);
    if (!pieces_.reserve(piece_bytes) || !staged_.reserve(piece_bytes)) {
      check(cudaErrorMemoryAllocation, "starting");
    }
  }

  std::string prepare(const Plan& plan, std::span<const Batch> batches) override {
    if (const std::string name = plan.calls_libraries() ? plan.plugins().without_cuda() : ""; !name.empty()) {
      return fmt::format("the plugin {} has no CUDA entry", name);
    }
    const DeviceScope scope(device_);
    const std::set<ColumnPtr> columns = columns_of(batches, device_);
    if (!reserve_canvas(plan)) columns_.keep_only(columns);
    if (reserve_canvas(plan) && columns_.hold(columns, stream_.get())) return {};
    size_t bytes = canvas_bytes(plan.job()) + map_bytes(plan);
    for (const ColumnPtr& column : columns) bytes += column->size() * sizeof(float);
    return fmt::format("this rank's particles and map need {}, more than its GPU has free", format_bytes(bytes));
  }

  void draw(const Plan& plan, std::span<const Batch> batches, ValueMap& map) override {
    const DeviceScope scope(device_);
    try {
      is_timing_ = false;
      const int sheets = std::max(plan.job().stack.sheets, 1);
      size_t pieces = 0;
      for (const Batch& batch : batches) {
        for (const Piece& piece : batch.pieces) pieces += std::max(piece.sheets.count, 1);
      }
      DrawingProgress progress(pieces);
      for (int sheet = 0; sheet < sheets; ++sheet) {
        cancellation_point();
        const Canvas canvas = clear_canvas(plan.job());
        draw_batches(plan.for_sheet(sheet, plan.job().quality), batches, canvas, progress);
        fetch_map(plan, canvas, map.sheet(sheet));
      }
    } catch (...) {
      // What is queued still uses the frame's plugins, and an error that stayed set would be blamed on the next frame.
      cudaStreamSynchronize(stream_.get());
      cudaGetLastError();
      throw;
    }
  }

  double kernel_ms() const override {
    float ms = 0;
    check(cudaEventElapsedTime(&ms, started_.get(), finished_.get()), "timing");
    return ms;
  }

 private:
  static size_t canvas_bytes(const Job& job) { return canvas_cells(job) * bytes_a_cell(job); }
  static size_t map_bytes(const Plan& plan) {
    return sizeof(float) * plan.job().planes * plan.job().camera.width * plan.job().camera.height;
  }

  bool reserve_canvas(const Plan& plan) {
    return canvas_.reserve(canvas_bytes(plan.job())) && map_.reserve(map_bytes(plan)) &&
           (!plan.job().quality.any() || round_.reserve(sizeof(RoundQueue))) &&
           (plan.recipe() != spread_recipe || totals_.reserve(2 * map_bytes(plan))) &&
           (!plan.calls_libraries() || copies_.reserve(sizeof(float) * Copies::columns * most_copied));
  }

  Canvas clear_canvas(const Job& job) {
    check(cudaMemsetAsync(canvas_.as<char>(), 0, canvas_bytes(job), stream_.get()), "clearing the map");
    return {canvas_.as<void>(),
            canvas_cells(job),
            {job.camera.width, job.camera.height},
            tile_bytes_,
            round_.as<RoundQueue>()};
  }

  // Sending pieces waits for the launch before the last, so the host stays close enough to the GPU to report its
  // progress and to stop it.
  void draw_batches(const Plan& plan, std::span<const Batch> batches, const Canvas& canvas, DrawingProgress& progress) {
    const KernelStack& stack = plan.job().stack;
    Drawing drawing{.job = plan.job(), .canvas = canvas};
    for (const Batch& batch : batches) {
      drawing.sources = sources_of(batch, [&](const ColumnPtr& column) {
        const float* own = column->address_on(device_);
        return own != nullptr ? own : columns_.address(column);
      });
      std::vector<const Piece*> order = drawing_order(plan.job().rule, batch.pieces);
      if (stack.sheets > 0)
        std::erase_if(order, [&](const Piece* piece) { return !piece->sheets.holds(stack.sheet, stack.sheets); });
      for (std::span<const Piece* const> left = order; !left.empty();) {
        const size_t taken =
            plan.calls_libraries() ? draw_through_libraries(plan, batch, drawing, left) : draw_some(drawing, left);
        left = left.subspan(taken);
        progress.advance(taken);
      }
    }
  }

  void fetch_map(const Plan& plan, const Canvas& canvas, Planes planes) {
    start_timing();
    const Planes developed{map_.as<float>(), planes.count, planes.pixels};
    develop(plan.job(), canvas, plan.gain(), developed, totals_.as<double>(), stream_.get());
    check(cudaEventRecord(finished_.get(), stream_.get()), "drawing");
    check(cudaGetLastError(), "drawing");
    landing_.read_back(developed, planes, stream_.get());
  }

  void start_timing() {
    if (!std::exchange(is_timing_, true)) check(cudaEventRecord(started_.get(), stream_.get()), "drawing");
  }

  // Sends so many pieces, which `make` gives, to the device.
  template <class Make>
  const Piece* send(size_t count, Make make) {
    check(cudaEventSynchronize(sent_.get()), "drawing");  // The last ones have left.
    auto* staged = staged_.as<Piece>();
    parallel_ranges(count, 256, [&](size_t begin, size_t end, int) {
      for (size_t i = begin; i < end; ++i) staged[i] = make(i);
    });
    check(cudaMemcpyAsync(pieces_.as<Piece>(), staged, count * sizeof(Piece), cudaMemcpyHostToDevice, stream_.get()),
          "drawing");
    check(cudaEventRecord(sent_.get(), stream_.get()), "drawing");
    start_timing();
    return pieces_.as<Piece>();
  }

  void launch(const Drawing& drawing) const {
    (drawing.job.is_smooth ? draw_splats : draw_points)(drawing, stream_.get());
  }

  // Both return how many of the pieces they took.
  size_t draw_some(Drawing drawing, std::span<const Piece* const> pieces) {
    drawing.count = std::min(pieces.size(), pieces_a_launch);
    drawing.pieces = send(drawing.count, [&](size_t i) { return *pieces[i]; });
    launch(drawing);
    return drawing.count;
  }

  size_t draw_through_libraries(const Plan& plan, const Batch& batch, Drawing drawing,
                                std::span<const Piece* const> pieces) {
    std::vector<uint32_t> places{0};
    for (const Piece* piece : pieces.first(std::min(pieces.size(), pieces_a_launch))) {
      if (places.back() + piece->count > most_copied) break;
      places.push_back(places.back() + piece->count);
    }
    const size_t count = drawing.count = places.size() - 1;
    drawing.pieces = send(2 * count, [&](size_t i) {
      return i < count ? *pieces[i] : Copies::piece(*pieces[i - count], places[i - count], pieces[i - count]->count);
    });
    const Copies copies(copies_.as<float>(), most_copied, batch.columns, drawing.sources);
    copy_particles(drawing, copies, drawing.pieces + count, stream_.get());
    plan.plugins().apply_cuda(copies.batch(places.back()), stream_.get());
    drawing.pieces += count;
    drawing.sources = copies.sources(drawing.job);
    launch(drawing);
    return count;
  }

  int device_;
  int tile_bytes_;
  Stream stream_ = make_stream();
  Event sent_ = make_event(), started_ = make_event(), finished_ = make_event();
  bool is_timing_ = false;
  ResidentColumns columns_;
  Memory canvas_, map_, totals_, pieces_, copies_, round_;
  Memory staged_{Memory::host};
  Landing landing_;
};

}  // namespace
}  // namespace cuda

std::string why_no_gpu() {
  const std::string why = cuda::why_no_device();
  return why.empty() ? why : fmt::format("CUDA finds no GPU ({}); run on a node that has one and a recent driver", why);
}

std::unique_ptr<Projector> make_gpu_projector(int rank_on_node) {
  int count = 0;
  cuda::check(cudaGetDeviceCount(&count), "starting");
  cuda::check(cudaSetDevice(rank_on_node % count), "starting");
  return std::make_unique<cuda::GpuProjector>(rank_on_node % count);
}

}  // namespace hubble
