// Planes of depth on a GPU. All of them are drawn at once, by way of render/cuda/bins.cuh.
#include <cub/block/block_scan.cuh>

#include "render/cuda/ledger.cuh"
#include "render/cuda/leftover.cuh"
#include "render/cuda/run_painter.cuh"
#include "render/kernels/sheets-inl.hpp"
#include "render/modes/project.hpp"

namespace hubble::cuda {
namespace {

using namespace device;
using Footprint = ProjectedKernel;  // No other mode is dimmed.

constexpr int threads = 256;
constexpr int together = 4;  // A thread has so many particles in hand, and its block a *lot* of them.
constexpr uint32_t lot = together * threads, particles_a_block = 4 * lot;

template <class T>
__device__ const T& share(const T& object) {
  __shared__ alignas(T) uint32_t words[sizeof(T) / sizeof(uint32_t)];
  for (unsigned i = threadIdx.x; i < sizeof words / sizeof(uint32_t); i += threads)
    words[i] = reinterpret_cast<const uint32_t*>(&object)[i];
  return *reinterpret_cast<const T*>(words);
}

__device__ __noinline__ void draw_unbinned(const Drawing& drawing, Points point, float share, bool crosses, int sheet) {
  point.mass *= share;
  if (crosses) return draw_leftover<Footprint>(drawing, point, sheet);
  const RoundSplat round = round_of(splats_of<Footprint>(drawing.job, point), false, sheet);
  if (!queue_round(drawing.canvas, round)) draw_round_alone<Footprint>(drawing, round);
}

// A thread's particles of the lot that begins at `first`.
__device__ void project_lot(const Job& job, const Sources& sources, const Piece& piece, uint32_t first, uint32_t end,
                            Points (&points)[together]) {
  constexpr uint32_t usual = rotation | depth_cut | perspective;
  const auto slot_of = [&](int i) { return min(first + i * threads + threadIdx.x, end - 1); };
  if ((piece.needs & ~(usual | filtering)) == 0) {
#pragma unroll
    for (int i = 0; i < together; ++i) points[i] = project_points<usual>(job, sources, piece, slot_of(i));
#pragma unroll
    for (int i = 0; i < together; ++i) apply_filters(sources, piece, slot_of(i), points[i]);
  } else {
#pragma unroll 1
    for (int i = 0; i < together; ++i) {
      const Points point = project_points<anything>(job, sources, piece, slot_of(i));
#pragma unroll
      for (int k = 0; k < together; ++k) points[k] = k == i ? point : points[k];  // Indexing would move them to memory.
    }
  }
#pragma unroll
  for (int i = 0; i < together; ++i) points[i].keep &= first + i * threads + threadIdx.x < end;
}

// The two sheets of the canvas that a particle may lie in.
struct Straddle {
  int front;
  float in_front;

  __device__ float share(int behind) const { return behind == 0 ? in_front : 1 - in_front; }
};

__device__ Straddle straddle_of(const Job& job, const DepthPlanes& depths, const Points& point) {
  const float height = height_of(Floats(), depths, job.camera, {point.x, point.y, point.z});
  const float center = planes_before(Floats(), depths, height) - job.stack.low;
  const float front = floorf(center - DepthPlanes::blend / 2);
  return {static_cast<int>(front) - job.stack.sheet,
          0.5F + share_out_to(LineShape::cic, (front + 1 - center) / DepthPlanes::blend)};
}

enum class Step { count, place };

// Both steps run the same instructions, and so find the same bins. `has_unbinned` where kernels may be round, or cross
// the faces of a box.
template <bool has_unbinned>
__global__ void __launch_bounds__(threads, 3)
    sort_kernel(const __grid_constant__ Drawing drawing, const __grid_constant__ Bins bins, const Step step) {
  using BlockLedger = Ledger<threads>;
  const Job& job = drawing.job;
  if (blockIdx.y * particles_a_block >= drawing.work.pieces[blockIdx.x].count) return;
  __shared__ BlockLedger ledger;
  ledger.open();
  const Piece& piece = share(drawing.work.pieces[blockIdx.x]);
  const DepthPlanes& depths = share(job.stack.depths);
  const Sources& sources = share_sources(drawing.work);
  __syncthreads();
  const uint32_t end = piece.begin + min((blockIdx.y + 1) * particles_a_block, piece.count);
  for (uint32_t first = piece.begin + blockIdx.y * particles_a_block; first < end; first += lot) {
    Points points[together];
    Straddle straddles[together];
    BlockLedger::Ticket tickets[together][2];
    project_lot(job, sources, piece, first, end, points);
#pragma unroll
    for (int i = 0; i < together; ++i) straddles[i] = straddle_of(job, depths, points[i]);
#pragma unroll
    for (int i = 0; i < together; ++i) {
      const Splats splat = splats_of<Footprint>(job, points[i]);
      const bool crosses = has_unbinned && job.faces.wrap && crosses_faces<Footprint>(job.faces, points[i]);
      const bool is_binned = !has_unbinned || (!crosses && splat.h < job.quality.from[0]);
      const Square square = bins.square_of(place(splat.x, splat.y, splat.h));
#pragma unroll
      for (int behind = 0; behind < 2; ++behind) {
        const auto sheet = static_cast<unsigned>(straddles[i].front + behind);
        const float share = straddles[i].share(behind);
        const bool is_drawn = (splat.keep || crosses) && share > 0 && sheet < static_cast<unsigned>(bins.sheets);
        tickets[i][behind] = is_drawn && is_binned ? ledger.enter(bins, square, sheet) : BlockLedger::no_ticket;
        if (is_drawn && !is_binned && step == Step::place) draw_unbinned(drawing, points[i], share, crosses, sheet);
      }
    }
    if (step == Step::count && first + lot < end) continue;
    __syncthreads();
    ledger.claim(bins);
    if (step == Step::count) return;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < together; ++i) {
#pragma unroll
      for (int behind = 0; behind < 2; ++behind) {
        if (tickets[i][behind] == BlockLedger::no_ticket) continue;
        const Points& point = points[i];
        const uint32_t at = ledger.place_of(tickets[i][behind]);
        bins.splats[at] = {point.x, point.y, drawn_h(point.h), point.mass * straddles[i].share(behind)};
        if (bins.values != nullptr) bins.values[at] = point.value;
      }
    }
    __syncthreads();
    ledger.clear_counts();
    __syncthreads();
  }
}

// Gives each bin the room for its splats, and cuts that into runs.
__global__ void __launch_bounds__(threads) allot_kernel(const __grid_constant__ Bins bins) {
  using Scan = cub::BlockScan<unsigned long long, threads>;
  __shared__ Scan::TempStorage storage;
  __shared__ unsigned long long before_block;
  const uint32_t bin = blockIdx.x * threads + threadIdx.x, splats = bin < bins.count ? bins.places[bin] : 0;
  const uint32_t runs = (splats + Run::most_splats - 1) / Run::most_splats;
  unsigned long long before = 0, of_block = 0;
  Scan(storage).ExclusiveSum(uint64_t{runs} << 32 | splats, before, of_block);
  if (threadIdx.x == 0) before_block = atomicAdd(&bins.tally->allotted, of_block);
  __syncthreads();
  if (splats == 0) return;
  before += before_block;
  const auto first = static_cast<uint32_t>(before);
  bins.places[bin] = first;
  Run* run = bins.runs + (before >> 32);
  for (uint32_t done = 0; done < splats; done += Run::most_splats) {
    *run++ = {first + done, static_cast<uint16_t>(min(splats - done, Run::most_splats)),
              static_cast<uint16_t>(bin % bins.sheets)};
  }
}

// A block is one warp. It paints one plane of one run after another, as long as any is left.
template <class Real>
__global__ void __launch_bounds__(Warp::size)
    paint_kernel(const __grid_constant__ Canvas canvas, const __grid_constant__ Bins bins, const uint32_t planes) {
  __shared__ RunPainter<Real> painter;
  const uint32_t tasks = planes * static_cast<uint32_t>(bins.tally->allotted >> 32);
  painter.clear();
  for (;;) {
    const uint32_t task = __shfl_sync(whole_warp, threadIdx.x == 0 ? atomicAdd(&bins.tally->taken, 1) : 0, 0);
    if (task >= tasks) return;
    const int plane = task % planes;
    painter.paint(bins, bins.runs[task / planes], planes - 1 - plane, canvas, canvas.sums(plane));
  }
}

void sort_and_paint(const Drawing& drawing, const Bins& bins, uint32_t longest_piece, cudaStream_t stream) {
  const Job& job = drawing.job;
  const auto sort = job.faces.wrap || job.quality.any() ? sort_kernel<true> : sort_kernel<false>;
  const dim3 blocks(drawing.work.count, (longest_piece + particles_a_block - 1) / particles_a_block);
  cudaMemsetAsync(bins.tally, 0, bins.bytes_to_clear, stream);
  if (job.quality.any()) clear_round_queue(drawing, stream);
  sort<<<blocks, threads, 0, stream>>>(drawing, bins, Step::count);
  allot_kernel<<<(bins.count + threads - 1) / threads, threads, 0, stream>>>(bins);
  sort<<<blocks, threads, 0, stream>>>(drawing, bins, Step::place);

  // A variance is a small difference of its sums, and so needs doubles.
  const auto paint = job.planes == SpreadSum::planes ? paint_kernel<double> : paint_kernel<float>;
  constexpr int painters = 4096;  // More than any card runs at once.
  cudaFuncSetAttribute(paint, cudaFuncAttributePreferredSharedMemoryCarveout, cudaSharedmemCarveoutMaxShared);
  paint<<<painters, Warp::size, 0, stream>>>(drawing.canvas, bins, job.planes);
  if (job.quality.any()) draw_round_queue<Footprint>(drawing, stream);
}

}  // namespace

size_t sorting_bytes(const Job& job, int sheets, uint32_t particles) {
  return Bins(job, sheets, {nullptr, particles}).bytes;
}

void draw_depths(const Drawing& drawing, SortingRoom room, cudaStream_t stream) {
  const Bins bins(drawing.job, drawing.canvas.sheets, room);
  const Work& work = drawing.work;
  Drawing some = drawing;
  for (uint32_t first = 0, end = 0; first < work.count; first = end) {
    uint32_t particles = 0, longest = 1;
    for (; end < work.count && particles + work.on_host[end].count <= room.particles; ++end) {
      particles += work.on_host[end].count;
      longest = std::max(longest, work.on_host[end].count);
    }
    some.work = {work.sources, work.pieces + first, end - first};
    sort_and_paint(some, bins, longest, stream);
  }
}

}  // namespace hubble::cuda
