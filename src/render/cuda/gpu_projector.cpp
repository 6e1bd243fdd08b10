// The CUDA back end's host side.
#include <algorithm>
#include <functional>
#include <optional>

#include "core/cancel.hpp"
#include "core/error.hpp"
#include "core/memory.hpp"
#include "render/absorption/card_veil.hpp"
#include "render/cuda/easel.hpp"
#include "render/cuda/feeder.hpp"
#include "render/cuda/landing.hpp"
#include "render/cuda/veil.hpp"
#include "render/drawing_progress.hpp"
#include "render/gpu.hpp"

namespace hubble {
namespace cuda {
namespace {

// How many pieces are launched in all, where so many sheets are drawn at once.
size_t launched_pieces(std::span<const Batch> batches, int at_once) {
  size_t pieces = 0;
  for (const Batch& batch : batches) {
    for (const Piece& piece : batch.pieces) {
      const int first = piece.sheets.first, last = first + std::max(piece.sheets.count, 1) - 1;
      if (piece.count > 0) pieces += last / at_once - first / at_once + 1;
    }
  }
  return pieces;
}

class GpuProjector final : public Projector, CardVeil {
 public:
  explicit GpuProjector(int device) : device_(device), easel_(device) {
    check(check_kernels(), "loading kernels that were built for other cards (see CMAKE_CUDA_ARCHITECTURES)");
    if (!counts_.reserve(sizeof(SizeCounts))) check(cudaErrorMemoryAllocation, "starting");
  }

  std::string prepare(const Plan& plan, std::span<const Batch> batches) override {
    if (const std::string name = plan.calls_libraries() ? plan.plugins().without_cuda() : ""; !name.empty()) {
      return fmt::format("the plugin {} has no CUDA entry", name);
    }
    const DeviceScope scope(device_);
    is_timing_ = false;
    const auto reserve_easel = [&] { return easel_.reserve(plan.job(), batches); };
    if (!reserve_easel()) feeder_.drop_columns();
    if (reserve_easel() && feeder_.hold(plan, batches)) return {};
    feeder_.drop_columns();
    if (feeder_.reserve_ferry(plan) && reserve_easel()) return {};
    return fmt::format("this rank's map needs {}, more than its GPU has free",
                       format_bytes(Easel::least_bytes(plan.job()) + Ferry::bytes));
  }

  // Waiting for the result takes longer than counting so many.
  size_t particles_a_count() const override { return 1 << 22; }

  SizeCounts count(const Plan& plan, std::span<const Batch> batches, std::span<const Pieces> pieces) override {
    SizeCounts counts{};
    on_device([&] {
      check(cudaMemsetAsync(counts_.as<char>(), 0, sizeof counts, stream_.get()), "counting");
      const Feeder::Task task{plan, [&](const Work& work) {
                                count_particles(plan.job(), work, counts_.as<SizeCounts>(), stream_.get());
                                cancellation_point();
                              }};
      for (size_t i = 0; i < batches.size(); ++i) feeder_.enter(task, batches[i], drawing_order(Merge::sum, pieces[i]));
      feeder_.launch(task);
      copy_to_host(&counts, counts_.as<char>(), sizeof counts);
    });
    return counts;
  }

  // A library's copies lack the file's positions, and the host sifts sooner than it could ferry.
  std::optional<std::span<const Sighting>> sift(const Plan& plan, std::span<const Batch> batches,
                                                const Sieve& sieve) override {
    std::optional<std::span<const Sighting>> found;
    const auto is_held = [&](const Batch& batch) { return feeder_.holds(batch); };
    if (plan.calls_libraries() || !std::ranges::all_of(batches, is_held)) return found;
    on_device([&] {
      if (!sightings_.reserve(Sighting::most * sizeof(Sighting))) return;
      const Sightings sightings{counts_.as<unsigned long long>(), sightings_.as<Sighting>()};
      unsigned long long count = 0;
      check(cudaMemsetAsync(sightings.count, 0, sizeof count, stream_.get()), "counting");
      const Feeder::Task task{
          plan, [&](const Work& work) { sift_particles(plan.job(), work, sieve, sightings, stream_.get()); }};
      for (const Batch& batch : batches) feeder_.enter(task, batch, drawing_order(Merge::sum, batch.pieces));
      feeder_.launch(task);
      copy_to_host(&count, sightings.count, sizeof count);
      found.emplace(sightings.found, std::min<size_t>(count, Sighting::most));
    });
    return found;
  }

  void draw(const Plan& plan, std::span<const Batch> batches, ValueMap& map) override {
    draw_sheets(plan, batches, [&](const Job& job, const Canvas& canvas) {
      const Planes developed = easel_.map(job, canvas.sheets);
      develop(job, canvas, plan.gain(), developed, stream_.get());
      end_timing();
      const size_t first = job.stack.sheet * map.sheet(0).pixels;
      landing_.read_back(developed, map.planes().part(first, developed.pixels), stream_.get());
    });
  }

  double kernel_ms() const override {
    float ms = 0;
    if (is_timing_ && !undelivered_) check(cudaEventElapsedTime(&ms, started_.get(), finished_.get()), "timing");
    return ms;
  }

  CardVeil* veil() override { return this; }

  void forget_depths() override {
    undelivered_.reset();
    veil_ = {};
    easel_.release();
  }

 private:
  int clear(size_t pixels, int planes) override {
    const DeviceScope scope(device_);
    undelivered_.reset();  // The last frame may have been cut short.
    const size_t room = room_for_depths(Veil::bytes_for(pixels, planes), veil_.size());
    while (planes > 0 && Veil::bytes_for(pixels, planes) > room) --planes;
    return planes > 0 && veil_.clear(pixels, planes, stream_.get()) ? planes : 0;
  }

  void meet(const Plan& plan, std::span<const Batch> batches, int exponent, ValueMap& map) override {
    flatten(plan, batches, map, [&](const Job& job, const Canvas& canvas) {
      return veil_.meet(job, canvas, plan.gain(), exponent, stream_.get());
    });
  }

  void show(const Plan& plan, std::span<const Batch> batches, double opacity, ValueMap& map) override {
    flatten(plan, batches, map, [&](const Job& job, const Canvas& canvas) {
      return veil_.show(job, canvas, plan.gain(), static_cast<float>(opacity), stream_.get());
    });
  }

  void finish() override {
    on_device([&] { deliver(); });
  }

  void pass() override {
    on_device([&] { veil_.pass(stream_.get()); });
  }

  void on_device(const std::function<void()>& work) {
    const DeviceScope scope(device_);
    try {
      work();
    } catch (...) {
      // What is queued still uses the frame's plugins, and an error that stayed set would be blamed on the next frame.
      feeder_.drop_pieces();
      undelivered_.reset();
      cudaStreamSynchronize(stream_.get());
      cudaStreamSynchronize(delivery_.get());
      cudaGetLastError();
      throw;
    }
  }

  // Draws as many sheets at once as the easel holds. Each canvas goes to `take`, with the job for its first sheet. A
  // flat map is one sheet.
  void draw_sheets(const Plan& plan, std::span<const Batch> batches,
                   const std::function<void(const Job&, const Canvas&)>& take) {
    on_device([&] {
      const Job& job = plan.job();
      const int sheets = std::max(job.stack.sheets, 1), at_once = easel_.sheets_at_once();
      is_timing_ = false;
      DrawingProgress progress(launched_pieces(batches, at_once));
      for (int first = 0; first < sheets; first += at_once) {
        cancellation_point();
        const Canvas canvas = easel_.clear_canvas(job, std::min(at_once, sheets - first), stream_.get());
        const Plan own = plan.for_sheet(first);
        draw_batches(own, batches, canvas, progress);
        start_timing();
        take(own.job(), canvas);
      }
    });
  }

  void draw_batches(const Plan& plan, std::span<const Batch> batches, const Canvas& canvas, DrawingProgress& progress) {
    const Job& job = plan.job();
    const auto draw = [&](const Work& work) {
      if (job.stack.depths.count > 0) {
        draw_depths({job, canvas, work}, easel_.sorting_room(job), stream_.get());
      } else {
        (job.is_smooth ? draw_splats : draw_points)({job, canvas, work}, stream_.get());
      }
      progress.advance(work.count);
    };
    const Feeder::Task task{plan, draw, [this] { start_timing(); }};
    const SheetSpan drawn{job.stack.sheet, canvas.sheets};
    const auto misses = [&, sheets = job.stack.sheets](const Piece* piece) {
      return !piece->sheets.holds(drawn.first, sheets) && !drawn.holds(piece->sheets.first, sheets);
    };
    for (const Batch& batch : batches) {
      std::vector<const Piece*> order = drawing_order(job.rule, batch.pieces);
      if (job.stack.sheets > 0) std::erase_if(order, misses);
      feeder_.enter(task, batch, order);
    }
    feeder_.launch(task);
  }

  // The map before this one is delivered beside this one's kernels.
  void flatten(const Plan& plan, std::span<const Batch> batches, ValueMap& map,
               const std::function<Planes(const Job&, const Canvas&)>& through_veil) {
    draw_sheets(plan, batches, [&](const Job& job, const Canvas& canvas) {
      const Planes flat = through_veil(job, canvas);
      if (job.stack.sheet + canvas.sheets < job.stack.sheets) return;
      deliver();
      end_timing();
      undelivered_ = {flat, map.planes()};
    });
  }

  void deliver() {
    if (!undelivered_) return;
    const auto [from, to] = *std::exchange(undelivered_, std::nullopt);
    check(cudaStreamWaitEvent(delivery_.get(), finished_.get()), "drawing");
    landing_.read_back(from, to, delivery_.get());
  }

  void copy_to_host(void* to, const void* from, size_t bytes) {
    check(cudaGetLastError(), "counting");
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream_.get()), "counting");
    check(cudaStreamSynchronize(stream_.get()), "counting");
  }

  void start_timing() {
    if (!std::exchange(is_timing_, true)) check(cudaEventRecord(started_.get(), stream_.get()), "drawing");
  }

  void end_timing() {
    check(cudaEventRecord(finished_.get(), stream_.get()), "drawing");
    check(cudaGetLastError(), "drawing");
  }

  int device_;
  Stream stream_ = make_stream(), delivery_ = make_stream();
  Event started_ = make_event(), finished_ = make_event();
  bool is_timing_ = false;
  Feeder feeder_{device_, stream_.get()};
  Easel easel_;
  Veil veil_;
  std::optional<std::pair<Planes, Planes>> undelivered_;  // A flat map of the veil, and where it goes on the host.
  Memory counts_, sightings_{Memory::host};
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
