// The smooth modes on a GPU.
#include <climits>
#include <type_traits>

#include "render/cuda/round.cuh"
#include "render/cuda/tile.cuh"
#include "render/kernels/faces-inl.hpp"
#include "render/kernels/sheets-inl.hpp"
#include "render/modes/all-inl.hpp"

namespace hubble::cuda {
namespace {

using namespace device;

// A piece's patches on the levels that most of its particles go to.
struct Patches {
  static constexpr int most = 4;

  Patch patch[most];
  int first_level;
  int area;

  // `narrowest` is the least share of its particle's h that a splat is likely to have.
  __device__ void lay_out(const Piece& piece, float narrowest, int capacity) {
    const auto placed = [](float h) { return place(0, 0, drawn_h(h)); };
    const Placed widest = placed(piece.most_h);
    first_level = max(placed(narrowest * piece.least_h).level, widest.level + 1 - most);
    const int margin = widest.level > 0 || widest.h > widest_for(2) ? 4 : 1;
    area = 0;
    for (int i = 0; i < most; ++i) {
      const int shift = min(first_level + i, 30);
      const int left = (piece.reach.left >> shift) - margin, bottom = (piece.reach.bottom >> shift) - margin;
      // An odd width spreads a footprint's rows over the banks.
      patch[i] = {left, bottom, ((piece.reach.right >> shift) + 1 + margin - left) | 1,
                  (piece.reach.top >> shift) + 1 + margin - bottom, area};
      if (first_level + i > widest.level || area + patch[i].area() > capacity) patch[i] = {};
      area += patch[i].area();
    }
  }

  __device__ Patch on(int level) const {
    return level >= first_level && level < first_level + most ? patch[level - first_level] : Patch{};
  }
};

// The bounds of what a plugin has moved are loose, and make patches that do not fit. Cells are shuffled, so a piece's
// first particles tell where nearly all of it lands; the rest goes to the canvas. The whole block calls this.
__device__ void tighten(const Drawing& drawing, Piece& piece) {
  __shared__ int least[3], most[3];  // Of the column, the row, and the bits of h, which order as h does.
  if (threadIdx.x < 3) {
    least[threadIdx.x] = INT_MAX;
    most[threadIdx.x] = 0;
  }
  __syncthreads();
  const Points point =
      project_points<anything>(drawing.job, drawing.sources, piece, piece.begin + min(threadIdx.x, piece.count - 1));
  if (point.keep) {
    const int found[] = {min(max(__float2int_rd(point.x), piece.reach.left), piece.reach.right),
                         min(max(__float2int_rd(point.y), piece.reach.bottom), piece.reach.top),
                         __float_as_int(drawn_h(point.h))};
    for (int i = 0; i < 3; ++i) {
      atomicMin(least + i, found[i]);
      atomicMax(most + i, found[i]);
    }
  }
  __syncthreads();
  if (threadIdx.x == 0 && least[0] != INT_MAX) {
    piece.reach = {least[0], least[1], most[0], most[1]};
    piece.least_h = __int_as_float(least[2]);
    piece.most_h = __int_as_float(most[2]);
  }
}

// Gives a splat the shares of its own footprint, within a warp's wider one. Else its tails, and so the rim of a mean,
// would depend on its neighbours in memory.
template <int taps>
__device__ void fold_tails(float h, float (&shares)[taps]) {
#pragma unroll
  for (int low = 0, high = taps - 1; high - low > 1; ++low, --high) {
    if (h > widest_for(high - low - 1)) continue;
    shares[low + 1] += shares[low];
    shares[high - 1] += shares[high];
    shares[low] = shares[high] = 0;
  }
}

// Adds a footprint to the canvas itself.
template <int taps, class Rule>
__device__ void add_to_grid(const Level& grid, int column, int row, const float (&across)[taps],
                            const float (&along)[taps], const typename Rule::Mark& mark, const Rule& rule) {
#pragma unroll 1
  for (int j = 0; j < taps; ++j) {
    float share = along[0];
#pragma unroll
    for (int k = 1; k < taps; ++k) share = j == k ? along[k] : share;  // Indexing would move the array to memory.
    if (share == 0) continue;
#pragma unroll
    for (int i = 0; i < taps; ++i) {
      if (share * across[i] != 0) rule.add(grid.index(column + i, row + j), mark, share * across[i]);
    }
  }
}

template <int taps, class Rule>
__device__ void add_footprint(const Placed& placed, const typename Rule::Mark& mark, const Rule& rule,
                              const Tile<Rule>& tile, const Patch& patch, const Pyramid& pyramid) {
  float across[taps], along[taps];
  const float per_h = __frcp_rn(placed.h);
  const int column = spread_over<taps>(placed.x, per_h, across), row = spread_over<taps>(placed.y, per_h, along);
  fold_tails(placed.h, across);
  fold_tails(placed.h, along);
  if (patch.holds(column, row, taps) && rule.suits_tile(mark)) {
    auto* line = tile.at(patch.index(column, row));
#pragma unroll
    for (int j = 0; j < taps; ++j, line += patch.width * tile.copies()) {
#pragma unroll
      for (int i = 0; i < taps; ++i) rule.add(line + i * tile.copies(), mark, across[i], along[j]);
    }
    return;
  }
  add_to_grid(pyramid.level[placed.level], column, row, across, along, mark, rule);
}

// Draws the periodic images of a particle whose kernel crosses the faces of the box.
template <class Footprint, class Rule>
__device__ __noinline__ void add_images(const Drawing& drawing, const Piece& piece, uint32_t slot) {
  const Job& job = drawing.job;
  const Rule rule(drawing.canvas, piece);
  const Points point = project_into_sheet<anything>(job, drawing.sources, piece, slot);
  for_each_layer<Footprint>(job.faces, point, [&](const Splats& layer) {
    if (layer.keep && layer.h >= job.quality.from[0]) return queue_round<Footprint>(drawing, round_of(layer, true));
    for_each_image(job.faces, layer, [&](const ImageSplats& image) {
      const Splats& splat = image.splats;
      const Placed placed = place(splat.x, splat.y, splat.h);
      float across[image_taps], along[image_taps];
      const int column = spread_between(job.faces.across, image.across, placed, placed.x, across);
      const int row = spread_between(job.faces.along, image.along, placed, placed.y, along);
      add_to_grid(drawing.canvas.pyramid.level[placed.level], column, row, across, along,
                  rule.mark(splat.amount, splat.value, 0, slot), rule);
    });
  });
}

// A warp's particles whose kernels cross the faces. They are few and slow, so they wait, one with each of the first
// threads, until the whole warp has work. All its threads make each call together.
class Crossers {
 public:
  template <class Draw>
  __device__ void add(bool crosses, uint32_t slot, Draw draw) {
    const unsigned crossing = __ballot_sync(whole_warp, crosses);
    if (crossing == 0) return;
    if (count_ + __popc(crossing) > warpSize) flush(draw);
    const int place = Warp::rank() - count_;
    count_ += __popc(crossing);
    const bool takes = place >= 0 && Warp::rank() < count_;
    const uint32_t taken = __shfl_sync(whole_warp, slot, takes ? static_cast<int>(__fns(crossing, 0, place + 1)) : 0);
    if (takes) slot_ = taken;
  }

  template <class Draw>
  __device__ void flush(Draw draw) {
    if (Warp::rank() < count_) draw(slot_);
    __syncwarp();
    count_ = 0;
  }

 private:
  int count_ = 0;
  uint32_t slot_ = 0;
};

// `is_special` where the faces wrap or the job has a stack. Those have a kernel of their own, so that other views pay
// no registers for them.
template <class Footprint, class Rule, bool is_special>
__global__ void __launch_bounds__(block_threads, blocks_a_processor)
    splats_kernel(const __grid_constant__ Drawing drawing) {
  const Job& job = drawing.job;
  const Pyramid& pyramid = drawing.canvas.pyramid;
  __shared__ alignas(Piece) unsigned char piece_memory[sizeof(Piece)];
  __shared__ alignas(Patches) unsigned char patches_memory[sizeof(Patches)];
  auto& piece = *reinterpret_cast<Piece*>(piece_memory);
  auto& patches = *reinterpret_cast<Patches*>(patches_memory);
  const int capacity = Tile<Rule>::capacity(drawing.canvas, 4 * drawing.pieces[blockIdx.x].count);
  if (threadIdx.x == 0) piece = drawing.pieces[blockIdx.x];
  if ((drawing.pieces[blockIdx.x].needs & staging) != 0) tighten(drawing, piece);
  if (threadIdx.x == 0) patches.lay_out(piece, Footprint::narrowest, capacity);
  __syncthreads();
  const Rule rule(drawing.canvas, piece);
  const Tile<Rule> tile(rule, patches.area, capacity);
  tile.clear(patches.area);
  __syncthreads();

  const uint32_t end = piece.begin + piece.count;
  const bool is_plain = (piece.needs & ~rotation) == 0;
  Crossers crossers;
  const auto draw_images = [&](uint32_t slot) { add_images<Footprint, Rule>(drawing, piece, slot); };
  for (uint32_t first = piece.begin; first < end; first += block_threads) {
    const uint32_t slot = min(first + threadIdx.x, end - 1);
    const Points point = is_plain     ? project_points<rotation>(job, drawing.sources, piece, slot)
                         : is_special ? project_into_sheet<anything>(job, drawing.sources, piece, slot)
                                      : project_points<anything>(job, drawing.sources, piece, slot);
    const Splats splat = splats_of<Footprint>(job, point);
    const auto mark = rule.mark(splat.amount, splat.value, 0, slot);
    bool keep = splat.keep && first + threadIdx.x < end;
    if constexpr (is_special) {
      const bool crosses = job.faces.wrap && first + threadIdx.x < end && crosses_faces<Footprint>(job.faces, point);
      crossers.add(crosses, slot, draw_images);
      keep = keep && !crosses;
    }
    if (keep && splat.h >= job.quality.from[0]) {
      queue_round<Footprint>(drawing, round_of(splat, false));
      keep = false;
    }
    // A warp takes the footprint that holds its widest splat, so that it does not split.
    const Placed placed = place(splat.x, splat.y, splat.h);
    const auto any_beyond = [&](int taps) { return __any_sync(whole_warp, keep && placed.h > widest_for(taps)) != 0; };
    const int taps = !any_beyond(2) ? 2 : !any_beyond(4) ? 4 : !any_beyond(6) ? 6 : 8;
    if (!keep) continue;
    const Patch patch = patches.on(placed.level);
    if (taps == 2) add_footprint<2>(placed, mark, rule, tile, patch, pyramid);
    if (taps == 4) add_footprint<4>(placed, mark, rule, tile, patch, pyramid);
    if (taps == 6) add_footprint<6>(placed, mark, rule, tile, patch, pyramid);
    if (taps == 8) add_footprint<8>(placed, mark, rule, tile, patch, pyramid);
  }
  if constexpr (is_special) crossers.flush(draw_images);
  __syncthreads();
  for (int i = 0; i < Patches::most; ++i) {
    if (patches.patch[i].area() > 0) tile.flush(patches.patch[i], pyramid.level[patches.first_level + i]);
  }
}

template <class Footprint>
struct SplatsLauncher {
  static void run(const Drawing& drawing, cudaStream_t stream) {
    using Total = std::conditional_t<Footprint::holds_whole_mass, FixedSum, FloatSum<1>>;
    const Job& job = drawing.job;
    if (job.quality.any()) clear_round_queue(drawing, stream);
    launch(job.planes == 3   ? kernel_for<SpreadSum>(job)
           : job.planes == 2 ? kernel_for<FloatSum<2>>(job)
                             : kernel_for<Total>(job),
           drawing, stream);
    if (job.quality.any()) draw_round_queue<Footprint>(drawing, stream);
  }

  template <class Rule>
  static auto kernel_for(const Job& job) -> void (*)(Drawing) {
    return job.faces.wrap || job.stack.sheets > 0 ? splats_kernel<Footprint, Rule, true>
                                                  : splats_kernel<Footprint, Rule, false>;
  }
};

}  // namespace

void draw_splats(const Drawing& drawing, cudaStream_t stream) {
  smooth_loop_of<SplatsLauncher, decltype(&draw_splats)>(drawing.job.mode, ModeIndices())(drawing, stream);
}

}  // namespace hubble::cuda
