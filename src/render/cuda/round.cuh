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

// Adds shares of a splat to a canvas with any number of planes. The last gets its amount, and each one before that
// times its value.
class CanvasAdder {
 public:
  __device__ CanvasAdder(const Drawing& drawing, double amount, float value)
      : last_(drawing.canvas.sums(drawing.job.planes - 1)),
        cells_(drawing.canvas.cells),
        planes_(drawing.job.planes),
        amount_(amount),
        value_(value) {}

  __device__ void operator()(int index, float share) const {
    const double term = amount_ * share;
    atomicAdd(last_ + index, term);
    if (planes_ > 1) atomicAdd(last_ - cells_ + index, term * value_);
    if (planes_ > 2) atomicAdd(last_ - 2 * cells_ + index, term * value_ * value_);
  }

 private:
  double* last_;
  size_t cells_;
  int planes_;
  double amount_, value_;
};

// Neighbouring threads take neighbouring pixels, row after row, so that their additions travel together.
template <class Team, class Round>
__device__ void add_round(const Drawing& drawing, const Round& footprint, double factor, const RoundSplat& splat) {
  const Rectangle pixels = footprint.pixels();
  const Level grid = drawing.canvas.level_of(splat.sheet, footprint.level());
  const CanvasAdder add(drawing, factor * splat.amount, splat.value);
  if (pixels.width() <= 0) return;
  const float per_width = 1 / static_cast<float>(pixels.width());
  for (int i = Team::rank(); i < pixels.area(); i += Team::size) {
    const auto rows = static_cast<int>((static_cast<float>(i) + 0.5F) * per_width);
    const int column = pixels.left + i - rows * pixels.width(), row = pixels.bottom + rows;
    const float sample = footprint.at(column, row);
    if (sample > 0) add(grid.index(column, row), sample);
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
