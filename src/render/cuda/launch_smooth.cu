// The smooth modes on a GPU.
#include <algorithm>
#include <climits>
#include <type_traits>

#include "render/cuda/backlog.cuh"
#include "render/cuda/leftover.cuh"
#include "render/cuda/painter.cuh"
#include "render/kernels/faces-inl.hpp"
#include "render/kernels/sheets-inl.hpp"
#include "render/modes/all-inl.hpp"

namespace hubble::cuda {
namespace {

using namespace device;

// The bounds of what a plugin has moved are loose, and make strips that do not fit. Cells are shuffled, so a piece's
// first particles tell where nearly all of it lands; the rest goes to the canvas. The whole block calls this.
__device__ void tighten(const Job& job, const Sources& sources, Piece& piece) {
  __shared__ int least[3], most[3];  // Of the column, the row, and the bits of h, which order as h does.
  if (threadIdx.x < 3) {
    least[threadIdx.x] = INT_MAX;
    most[threadIdx.x] = 0;
  }
  __syncthreads();
  const Points point = project_points<anything>(job, sources, piece, piece.begin + min(threadIdx.x, piece.count - 1));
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
    piece.centers = {least[0], least[1], most[0], most[1]};
    piece.least_h = __int_as_float(least[2]);
    piece.most_h = __int_as_float(most[2]);
  }
}

// The order in which a block's threads take a piece's particles. A warp takes a few consecutive ones for each thread,
// and then skips those of the other warps.
struct Walk {
  static constexpr int together = Backlog<false>::most_pushes;
  static constexpr uint32_t stretch = together * Warp::size, stride = together * block_threads;
  static constexpr int most_steps = Cell::most_particles / block_threads;

  static __device__ uint32_t first_of_warp() { return threadIdx.x / Warp::size * stretch; }
  // Between a thread's particles in turn, and their places in the piece.
  static __device__ uint32_t step_at(uint32_t place) {
    return place / stride * together + place / Warp::size % together;
  }
  static __device__ uint32_t place_at(uint32_t step) {
    return step / together * stride + first_of_warp() + step % together * Warp::size + Warp::rank();
  }
};

// A thread's leftovers. They are drawn after all the others, since their code would cost the main loop its registers.
class Leftovers {
 public:
  __device__ void add(uint32_t place) { steps_[Walk::step_at(place) / 32] |= 1U << Walk::step_at(place) % 32; }
  __device__ bool has(uint32_t step) const { return (steps_[step / 32] >> step % 32 & 1) != 0; }
  __device__ bool empty() const {
    uint32_t any = 0;
    for (const uint32_t word : steps_) any |= word;
    return any == 0;
  }

 private:
  uint32_t steps_[Walk::most_steps / 32] = {};
};

// The whole warp calls this. Its leftovers wait, one with each of the first threads, until more would not fit.
template <class Footprint>
__device__ __noinline__ void draw_leftovers(const Drawing& drawing, const Sources& sources, const Piece& piece,
                                            const Leftovers& leftovers) {
  int waiting = 0;
  uint32_t own = 0;
  for (uint32_t step = 0;; ++step) {
    const bool is_over = Walk::place_at(step) - Warp::rank() >= piece.count;
    const unsigned more = __ballot_sync(whole_warp, !is_over && leftovers.has(step));
    if (is_over || waiting + __popc(more) > Warp::size) {
      if (Warp::rank() < waiting)
        draw_leftover<Footprint>(drawing, project_into_sheet<anything>(drawing.job, sources, piece, piece.begin + own));
      __syncwarp();
      waiting = 0;
    }
    if (is_over) return;
    if (Warp::rank() >= waiting && Warp::rank() < waiting + __popc(more))
      own = Walk::place_at(step) - Warp::rank() + __fns(more, 0, Warp::rank() - waiting + 1);
    waiting += __popc(more);
  }
}

template <class Rule>
using BacklogOf = Backlog<!std::is_same_v<Rule, FixedSum> && !std::is_same_v<Rule, FloatSum<1>>>;

// The shared memory that a block's tile has, after its backlog.
template <class Rule>
constexpr int tile_bytes(const Canvas& canvas) {
  return std::max(canvas.shared_bytes - BacklogOf<Rule>::bytes, 12 << 10);
}

// Draws a piece's splats but for the leftovers. The whole block calls this.
template <class Footprint, class Rule, bool is_special>
__device__ void draw_most(const Drawing& drawing, const Sources& sources, const Piece& piece,
                          const Painter<Rule>& painter, Leftovers& leftovers) {
  const Job& job = drawing.job;
  BacklogOf<Rule> backlog(tile_memory());
  const auto sort = [&](Points point, uint32_t place) {
    if (is_special && job.faces.wrap && crosses_faces<Footprint>(job.faces, point)) {
      leftovers.add(place);
      point.keep = false;
    }
    const Splats splat = splats_of<Footprint>(job, point);
    const bool is_tiny = splat.h <= widest_for(2), is_narrow = splat.h <= widest_for(4);
    const bool is_round = splat.h >= job.quality.from[0];
    backlog.push(splat, splat.keep && is_narrow && !is_tiny, splat.keep && !is_narrow && !is_round);
    if (splat.keep && is_tiny) painter.template add_narrow<2>(splat, piece.begin + place);
    if (splat.keep && is_round && !queue_round(drawing.canvas, round_of(splat, false))) leftovers.add(place);
  };
  for (uint32_t first = Walk::first_of_warp(); first < piece.count; first += Walk::stride) {
    const uint32_t place = first + Warp::rank();
    if ((piece.needs & ~rotation) == 0 && first + Walk::stretch <= piece.count) {
      Points points[Walk::together];
#pragma unroll
      for (int i = 0; i < Walk::together; ++i)
        points[i] = project_points<rotation>(job, sources, piece, size_t{piece.begin + place} + i * Warp::size);
#pragma unroll
      for (int i = 0; i < Walk::together; ++i) sort(points[i], place + i * Warp::size);
    } else {
#pragma unroll 1
      for (uint32_t own = place; own < place + Walk::stretch; own += Warp::size) {
        const uint32_t slot = piece.begin + min(own, piece.count - 1);
        Points point = is_special ? project_into_sheet<anything>(job, sources, piece, slot)
                                  : project_points<anything>(job, sources, piece, slot);
        point.keep = point.keep && own < piece.count;
        sort(point, own);
      }
    }
    const int fewest = first + Walk::stride < piece.count ? Warp::size : 1;
    while (backlog.count(false) >= fewest) {
      const Splats splat = backlog.take(false);
      if (splat.keep) painter.template add_narrow<4>(splat, piece.begin + place);
    }
    while (backlog.count(true) >= fewest) {
      const Splats splat = backlog.take(true);
      painter.add_wide(splat, piece.begin + place);
    }
  }
}

// `is_special` where the faces wrap or the job has a stack. Those have a kernel of their own, so that other views pay
// nothing for them.
template <class Footprint, class Rule, bool is_special>
__global__ void __launch_bounds__(block_threads, blocks_a_processor)
    splats_kernel(const __grid_constant__ Drawing drawing) {
  const Pyramid& pyramid = drawing.canvas.pyramid;
  __shared__ alignas(16) unsigned char piece_memory[sizeof(Piece)];
  __shared__ alignas(TileLayout) unsigned char layout_memory[sizeof(TileLayout)];
  auto& piece = *reinterpret_cast<Piece*>(piece_memory);
  auto& layout = *reinterpret_cast<TileLayout*>(layout_memory);
  auto* cells = reinterpret_cast<typename Rule::Cell*>(tile_memory() + BacklogOf<Rule>::bytes);
  const Piece& given = drawing.work.pieces[blockIdx.x];
  if (threadIdx.x == 0) piece = given;
  const Sources& sources = share_sources(drawing.work);
  if ((given.needs & staging) != 0) tighten(drawing.job, sources, piece);
  if (threadIdx.x == 0) {
    constexpr int cells_a_particle = 16;  // More would not pay for their clearing and flushing.
    const int room = tile_bytes<Rule>(drawing.canvas) / static_cast<int>(sizeof *cells);
    layout.lay_out(piece, pyramid.level[0], Footprint::narrowest,
                   min(room, cells_a_particle * static_cast<int>(piece.count)));
  }
  __syncthreads();
  layout.clear(cells);
  __syncthreads();

  const Rule rule(drawing.canvas, piece);
  Leftovers leftovers;
  draw_most<Footprint, Rule, is_special>(drawing, sources, piece, {rule, cells, layout, pyramid}, leftovers);
  __syncthreads();
  layout.flush(cells, rule, pyramid);
  if (__any_sync(whole_warp, !leftovers.empty())) draw_leftovers<Footprint>(drawing, sources, piece, leftovers);
}

template <class Footprint>
struct SplatsLauncher {
  static void run(const Drawing& drawing, cudaStream_t stream) {
    using Total = std::conditional_t<Footprint::holds_whole_mass, FixedSum, FloatSum<1>>;
    const Job& job = drawing.job;
    if (job.quality.any()) clear_round_queue(drawing, stream);
    (job.planes == 3   ? launch_with<SpreadSum>
     : job.planes == 2 ? launch_with<FloatSum<2>>
                       : launch_with<Total>)(drawing, stream);
    if (job.quality.any()) draw_round_queue<Footprint>(drawing, stream);
  }

  template <class Rule>
  static void launch_with(const Drawing& drawing, cudaStream_t stream) {
    const bool is_special = drawing.job.faces.wrap || drawing.job.stack.sheets > 0;
    launch(is_special ? splats_kernel<Footprint, Rule, true> : splats_kernel<Footprint, Rule, false>, drawing,
           BacklogOf<Rule>::bytes + tile_bytes<Rule>(drawing.canvas), stream);
  }
};

}  // namespace

void draw_splats(const Drawing& drawing, cudaStream_t stream) {
  smooth_loop_of<SplatsLauncher, decltype(&draw_splats)>(drawing.job.mode, ModeIndices())(drawing, stream);
}

}  // namespace hubble::cuda
