// Round footprints on a GPU. They have hundreds or thousands of pixels, and a few pieces hold nearly all of them, so
// they are queued, and a second kernel deals them out to all the card's warps.
#pragma once

#include "render/cuda/launch.hpp"
#include "render/kernels/faces-inl.hpp"

namespace hubble::cuda {

inline constexpr unsigned whole_warp = 0xffffffff;

// A team, as kernels/smooth-inl.hpp describes it.
struct Warp {
  static constexpr int size = 32;
  static __device__ int rank() { return static_cast<int>(threadIdx.x % size); }
  static __device__ float sum(float own) {
    for (int distance = size / 2; distance > 0; distance /= 2) own += __shfl_xor_sync(whole_warp, own, distance);
    return own;
  }
};

inline __device__ RoundSplat round_of(const device::Splats& splat, bool crosses_faces, int sheet = 0) {
  return {splat.x, splat.y, splat.h, splat.height, splat.amount, splat.value, crosses_faces, sheet};
}

// Adds an amount to a cell of the canvas's last plane, and to each plane before it that times the value.
inline __device__ void add_to_planes(const Drawing& drawing, int index, double term, float value) {
  double* cell = drawing.canvas.sums(drawing.job.planes - 1) + index;
#pragma unroll 1
  for (int plane = 0; plane < drawing.job.planes; ++plane, cell -= drawing.canvas.cells, term *= value)
    atomicAdd(cell, term);
}

// Neighbouring threads take neighbouring pixels, row after row, so that their additions travel together.
template <class Team, class Round>
__device__ void add_round(const Drawing& drawing, const Round& footprint, double factor, const RoundSplat& splat) {
  const Rectangle pixels = footprint.pixels();
  const Level grid = drawing.canvas.level_of(splat.sheet, footprint.level());
  const double amount = factor * splat.amount;
  if (pixels.width() <= 0) return;
  const float per_width = 1 / static_cast<float>(pixels.width());
  for (int i = Team::rank(); i < pixels.area(); i += Team::size) {
    const auto rows = static_cast<int>((static_cast<float>(i) + 0.5F) * per_width);
    const int column = pixels.left + i - rows * pixels.width(), row = pixels.bottom + rows;
    const float sample = footprint.at(column, row);
    if (sample > 0) add_to_planes(drawing, grid.index(column, row), amount * sample, splat.value);
  }
}

template <class Footprint, class Team>
__device__ void draw_round(const Drawing& drawing, const RoundSplat& splat) {
  device::for_each_round_footprint<Footprint, Team>(
      drawing.canvas.pyramid, drawing.job, splat,
      [&](const auto& footprint, double factor) { add_round<Team>(drawing, footprint, factor, splat); });
}

// Returns whether there was room.
inline __device__ bool queue_round(const Canvas& canvas, const RoundSplat& splat) {
  const auto place = atomicAdd(&canvas.round->count, 1ULL);
  if (place < RoundQueue::capacity) canvas.round->splats[place] = splat;
  return place < RoundQueue::capacity;
}

template <class Footprint>
__device__ __noinline__ void draw_round_alone(const Drawing& drawing, RoundSplat splat) {
  draw_round<Footprint, device::Alone>(drawing, splat);
}

template <class Footprint>
__global__ void round_kernel(const __grid_constant__ Drawing drawing) {
  const RoundQueue& queue = *drawing.canvas.round;
  const uint32_t count = queue.count < RoundQueue::capacity ? queue.count : RoundQueue::capacity;
  const uint32_t warps = gridDim.x * blockDim.x / Warp::size;
  for (uint32_t i = (blockIdx.x * blockDim.x + threadIdx.x) / Warp::size; i < count; i += warps) {
    const RoundSplat splat = queue.splats[i];
    draw_round<Footprint, Warp>(drawing, splat);
  }
}

inline void clear_round_queue(const Drawing& drawing, cudaStream_t stream) {
  cudaMemsetAsync(&drawing.canvas.round->count, 0, sizeof(RoundQueue::count), stream);
}

template <class Footprint>
void draw_round_queue(const Drawing& drawing, cudaStream_t stream) {
  constexpr int blocks = 4096, threads = 4 * Warp::size;
  round_kernel<Footprint><<<blocks, threads, 0, stream>>>(drawing);
}

}  // namespace hubble::cuda
