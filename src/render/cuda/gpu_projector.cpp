// The CUDA back end's host side.
#include <algorithm>
#include <map>

#include "core/cancel.hpp"
#include "core/error.hpp"
#include "core/memory.hpp"
#include "core/threads.hpp"
#include "render/cuda/ferry.hpp"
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

std::set<ColumnPtr> columns_of(const Batch& batch) {
  std::set<ColumnPtr> columns;
  sources_of(batch, [&](const ColumnPtr& column) {
    columns.insert(column);
    return nullptr;
  });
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
    if (hold(plan, batches)) return {};
    columns_.clear();
    if (reserve_canvas(plan) && ferry_.reserve()) return {};
    return fmt::format("this rank's map needs {}, more than its GPU has free",
                       format_bytes(canvas_bytes(plan.job()) + map_bytes(plan) + Ferry::bytes));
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

  const float* address(const ColumnPtr& column) const {
    const float* own = column->address_on(device_);
    return own != nullptr ? own : columns_.address(column);
  }

  bool is_held(const Batch& batch) const {
    return std::ranges::all_of(columns_of(batch), [&](const ColumnPtr& column) { return address(column) != nullptr; });
  }

  // Keeps as many batches on the device as fit, the smallest first: merged levels are drawn far more often than their
  // particles. Returns whether there is room for the canvas, and for ferrying the others.
  bool hold(const Plan& plan, std::span<const Batch> batches) {
    if (!reserve_canvas(plan)) columns_.clear();
    if (!reserve_canvas(plan)) return false;
    std::multimap<size_t, std::set<ColumnPtr>> by_size;
    std::set<ColumnPtr> all;
    for (const Batch& batch : batches) {
      std::set<ColumnPtr>& own = by_size.emplace(batch.group->size(), columns_of(batch))->second;
      std::erase_if(own, [&](const ColumnPtr& column) { return column->address_on(device_) != nullptr; });
      all.insert(own.begin(), own.end());
    }
    columns_.want(all);
    for (const auto& [size, own] : by_size) columns_.hold(own, 2 * Ferry::bytes, stream_.get());
    return std::ranges::all_of(batches, [&](const Batch& batch) { return is_held(batch); }) || ferry_.reserve();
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
      std::vector<const Piece*> order = drawing_order(plan.job().rule, batch.pieces);
      if (stack.sheets > 0)
        std::erase_if(order, [&](const Piece* piece) { return !piece->sheets.holds(stack.sheet, stack.sheets); });
      const std::set<ColumnPtr> ferried = is_held(batch) ? std::set<ColumnPtr>() : columns_of(batch);
      drawing.sources = sources_of(batch, [&](const ColumnPtr& column) {
        return ferried.empty() ? address(column) : ferry_.address(ferried, column);
      });
      for (std::span<const Piece* const> left = order; !left.empty();) {
        const size_t taken = ferried.empty()
                                 ? draw_first(plan, batch, drawing, left)
                                 : draw_all(plan, batch, drawing, ferry_.carry(ferried, left, stream_.get()));
        left = left.subspan(taken);
        progress.advance(taken);
      }
    }
  }

  // These return how many of the pieces they took.
  size_t draw_first(const Plan& plan, const Batch& batch, const Drawing& drawing,
                    std::span<const Piece* const> pieces) {
    return plan.calls_libraries() ? draw_through_libraries(plan, batch, drawing, pieces) : draw_some(drawing, pieces);
  }

  size_t draw_all(const Plan& plan, const Batch& batch, const Drawing& drawing, std::span<const Piece> pieces) {
    const std::vector<const Piece*> all = drawing_order(Merge::sum, pieces);
    for (size_t done = 0; done < all.size();) done += draw_first(plan, batch, drawing, std::span(all).subspan(done));
    return all.size();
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
  Ferry ferry_;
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
