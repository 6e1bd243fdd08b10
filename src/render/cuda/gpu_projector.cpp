// The CUDA back end's host side.
#include <algorithm>
#include <functional>
#include <optional>

#include "core/cancel.hpp"
#include "core/error.hpp"
#include "core/memory.hpp"
#include "render/cuda/ferry.hpp"
#include "render/cuda/landing.hpp"
#include "render/cuda/launch.hpp"
#include "render/cuda/manifest.hpp"
#include "render/cuda/resident_columns.hpp"
#include "render/drawing_progress.hpp"
#include "render/gpu.hpp"

namespace hubble {
namespace cuda {
namespace {

constexpr uint32_t most_copied = 1 << 22;  // Particles that a plugin library gets at once.

// Half a multiprocessor's shared memory, less what the driver and the kernels' own variables take.
int shared_bytes_of(int device) {
  int bytes = 0;
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device), "starting");
  return bytes / 2 - 5120;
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
  explicit GpuProjector(int device) : device_(device), shared_bytes_(shared_bytes_of(device)) {
    check(check_kernels(), "loading kernels that were built for other cards (see CMAKE_CUDA_ARCHITECTURES)");
    if (!counts_.reserve(sizeof(SizeCounts))) check(cudaErrorMemoryAllocation, "starting");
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

  // Waiting for the result takes longer than counting so many.
  size_t particles_a_count() const override { return 1 << 22; }

  SizeCounts count(const Plan& plan, std::span<const Batch> batches, std::span<const Pieces> pieces) override {
    SizeCounts counts{};
    on_device([&] {
      check(cudaMemsetAsync(counts_.as<char>(), 0, sizeof counts, stream_.get()), "counting");
      const Task task{plan, [&](const Work& work) {
                        count_particles(plan.job(), work, counts_.as<SizeCounts>(), stream_.get());
                        cancellation_point();
                      }};
      for (size_t i = 0; i < batches.size(); ++i) enter(task, batches[i], drawing_order(Merge::sum, pieces[i]));
      launch(task);
      check(cudaGetLastError(), "counting");
      check(cudaMemcpyAsync(&counts, counts_.as<char>(), sizeof counts, cudaMemcpyDeviceToHost, stream_.get()),
            "counting");
      check(cudaStreamSynchronize(stream_.get()), "counting");
    });
    return counts;
  }

  void draw(const Plan& plan, std::span<const Batch> batches, ValueMap& map) override {
    on_device([&] {
      is_timing_ = false;
      size_t pieces = 0;
      for (const Batch& batch : batches) {
        for (const Piece& piece : batch.pieces) pieces += piece.count > 0 ? std::max(piece.sheets.count, 1) : 0;
      }
      DrawingProgress progress(pieces);
      for (int sheet = 0; sheet < std::max(plan.job().stack.sheets, 1); ++sheet) {
        cancellation_point();
        const Canvas canvas = clear_canvas(plan.job());
        draw_batches(plan.for_sheet(sheet), batches, canvas, progress);
        fetch_map(plan, canvas, map.sheet(sheet));
      }
    });
  }

  double kernel_ms() const override {
    float ms = 0;
    check(cudaEventElapsedTime(&ms, started_.get(), finished_.get()), "timing");
    return ms;
  }

 private:
  // What is to be done with pieces, once they and their particles are on the device and through the plugins' libraries.
  struct Task {
    const Plan& plan;
    std::function<void(const Work&)> run;
  };

  void on_device(const std::function<void()>& work) {
    const DeviceScope scope(device_);
    try {
      work();
    } catch (...) {
      // What is queued still uses the frame's plugins, and an error that stayed set would be blamed on the next frame.
      manifest_.clear();
      cudaStreamSynchronize(stream_.get());
      cudaGetLastError();
      throw;
    }
  }

  static size_t canvas_bytes(const Job& job) { return canvas_cells(job) * bytes_a_cell(job); }
  static size_t map_bytes(const Plan& plan) {
    return sizeof(float) * plan.job().planes * plan.job().camera.width * plan.job().camera.height;
  }

  bool reserve_canvas(const Plan& plan) {
    return canvas_.reserve(canvas_bytes(plan.job())) && map_.reserve(map_bytes(plan)) &&
           (!plan.job().is_smooth || round_.reserve(sizeof(RoundQueue))) &&
           (plan.recipe() != spread_recipe || totals_.reserve(2 * map_bytes(plan))) &&
           (!plan.calls_libraries() || copies_.reserve(sizeof(float) * Copies::columns * most_copied));
  }

  // Empty unless all its columns are on the device.
  std::optional<Sources> resident_sources(const Batch& batch) const {
    bool is_held = true;
    const Sources sources = sources_of(batch, [&](const ColumnPtr& column) {
      const float* own = column->address_on(device_);
      const float* address = own != nullptr ? own : columns_.address(column);
      is_held = is_held && address != nullptr;
      return address;
    });
    return is_held ? std::optional(sources) : std::nullopt;
  }

  // Keeps as many batches on the device as fit, the smallest first: merged levels are drawn far more often than their
  // particles. Returns whether there is room for the canvas, and for ferrying the others.
  bool hold(const Plan& plan, std::span<const Batch> batches) {
    if (!reserve_canvas(plan)) columns_.clear();
    if (!reserve_canvas(plan)) return false;
    columns_.begin_layer();
    std::vector<std::set<ColumnPtr>> missing;
    std::set<ColumnPtr> all;
    for (const Batch& batch : batches) {
      std::set<ColumnPtr> own;
      sources_of(batch, [&](const ColumnPtr& column) {
        if (column->address_on(device_) == nullptr && !columns_.want(column)) own.insert(column);
        return nullptr;
      });
      all.insert(own.begin(), own.end());
      if (!own.empty()) missing.push_back(std::move(own));
    }
    constexpr size_t spare = 2 * Ferry::bytes;
    if (columns_.hold(all, spare)) return true;
    std::ranges::sort(missing, {}, [](const std::set<ColumnPtr>& own) { return (*own.begin())->size(); });
    for (const std::set<ColumnPtr>& own : missing) columns_.hold(own, spare);
    return ferry_.reserve();
  }

  Canvas clear_canvas(const Job& job) {
    check(cudaMemsetAsync(canvas_.as<char>(), 0, canvas_bytes(job), stream_.get()), "clearing the map");
    return {canvas_.as<void>(),
            canvas_cells(job),
            {job.camera.width, job.camera.height},
            shared_bytes_,
            round_.as<RoundQueue>()};
  }

  void draw_batches(const Plan& plan, std::span<const Batch> batches, const Canvas& canvas, DrawingProgress& progress) {
    const Job& job = plan.job();
    const Task task{plan, [&](const Work& work) {
                      start_timing();
                      (job.is_smooth ? draw_splats : draw_points)({job, canvas, work}, stream_.get());
                      progress.advance(work.count);
                    }};
    for (const Batch& batch : batches) {
      std::vector<const Piece*> order = drawing_order(job.rule, batch.pieces);
      if (job.stack.sheets > 0)
        std::erase_if(order,
                      [&](const Piece* piece) { return !piece->sheets.holds(job.stack.sheet, job.stack.sheets); });
      enter(task, batch, order);
    }
    launch(task);
  }

  // Pieces whose columns are on the device may wait for those of later batches, until launch() is called.
  void enter(const Task& task, const Batch& batch, std::span<const Piece* const> pieces) {
    if (pieces.empty()) return;
    if (const std::optional<Sources> sources = resident_sources(batch)) return enter(task, batch, *sources, pieces);
    const std::set<ColumnPtr> ferried = columns_of(batch);
    const Sources sources = sources_of(batch, [&](const ColumnPtr& column) { return ferry_.address(ferried, column); });
    while (!pieces.empty()) {
      const Pieces carried = ferry_.carry(ferried, pieces, stream_.get());
      enter(task, batch, sources, drawing_order(Merge::sum, carried));
      launch(task);
      pieces = pieces.subspan(carried.size());
    }
  }

  void enter(const Task& task, const Batch& batch, const Sources& sources, std::span<const Piece* const> pieces) {
    while (!pieces.empty()) {
      pieces = pieces.subspan(task.plan.calls_libraries() ? run_through_libraries(task, batch, sources, pieces)
                                                          : manifest_.add(sources, pieces));
      if (manifest_.is_full()) launch(task);
    }
  }

  void launch(const Task& task) {
    if (!manifest_.empty()) task.run(manifest_.send(stream_.get()));
  }

  // Returns how many of the pieces it took.
  size_t run_through_libraries(const Task& task, const Batch& batch, const Sources& sources,
                               std::span<const Piece* const> pieces) {
    const Job& job = task.plan.job();
    Pieces copied;
    uint32_t filled = 0;
    for (const Piece* piece : pieces.first(std::min(pieces.size(), Manifest::most_pieces / 2))) {
      if (filled + piece->count > most_copied) break;
      copied.push_back(Copies::piece(*piece, filled, piece->count));
      filled += piece->count;
    }
    const Copies copies(copies_.as<float>(), most_copied, batch.columns, sources);
    manifest_.add(sources, pieces.first(copied.size()));
    manifest_.add(copies.sources(job), drawing_order(Merge::sum, copied));
    Work work = manifest_.send(stream_.get());
    work.count /= 2;
    start_timing();
    copy_particles(job, work, copies, work.pieces + work.count, stream_.get());
    task.plan.plugins().apply_cuda(copies.batch(filled), stream_.get());
    work.pieces += work.count;
    task.run(work);
    return copied.size();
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

  int device_;
  int shared_bytes_;
  Stream stream_ = make_stream();
  Event started_ = make_event(), finished_ = make_event();
  bool is_timing_ = false;
  ResidentColumns columns_{stream_.get()};
  Manifest manifest_;
  Ferry ferry_;
  Memory canvas_, map_, totals_, counts_, copies_, round_;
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
