// A footprint takes a warp as long with one thread at work as with all. So the splats that need more than 2 x 2 pixels
// wait in shared memory, by their width, until the warp has one for each thread.
#pragma once

#include "render/cuda/round.cuh"
#include "render/cuda/tile.cuh"

namespace hubble::cuda {

// One warp's. All its threads make each call together.
template <bool has_values>
class Backlog {
 public:
  static constexpr int most_pushes = 2;  // Before whole warps of splats must be taken off.
  static constexpr int room = (2 + most_pushes) * Warp::size;
  static constexpr int of_block = room * block_threads / Warp::size;
  static constexpr int bytes = of_block * (sizeof(float4) + (has_values ? sizeof(float) : 0));

  __device__ explicit Backlog(unsigned char* memory)
      : splats_(reinterpret_cast<float4*>(memory)), first_(static_cast<int>(threadIdx.x / Warp::size) * room) {}

  // The narrow ones pile up from the front of the room, and the wide ones from its back.
  __device__ void push(const device::Splats& splat, bool is_narrow, bool is_wide) {
    const unsigned narrow = __ballot_sync(whole_warp, is_narrow), wide = __ballot_sync(whole_warp, is_wide);
    const int before = __popc((is_narrow ? narrow : wide) & ((1U << Warp::rank()) - 1));
    const int at = is_narrow ? place(false, count_[0] + before) : place(true, count_[1] + before);
    if (is_narrow || is_wide) {
      splats_[at] = {splat.x, splat.y, splat.h, splat.amount};
      if constexpr (has_values) values()[at] = splat.value;
    }
    count_[0] += __popc(narrow);
    count_[1] += __popc(wide);
  }

  __device__ int count(bool of_wide) const { return count_[of_wide]; }

  // A splat for each thread, as far as they go. There must be one.
  __device__ device::Splats take(bool of_wide) {
    const int number = count_[of_wide] - 1 - Warp::rank(), at = place(of_wide, max(number, 0));
    count_[of_wide] = max(count_[of_wide] - Warp::size, 0);
    __syncwarp();
    const float4 splat = splats_[at];
    const float value = has_values ? values()[at] : 0;
    __syncwarp();
    return {splat.x, splat.y, splat.z, splat.w, value, 0, number >= 0};
  }

 private:
  __device__ int place(bool of_wide, int number) const { return first_ + (of_wide ? room - 1 - number : number); }
  __device__ float* values() const { return reinterpret_cast<float*>(splats_ + of_block); }

  float4* splats_;
  int first_;
  int count_[2] = {};
};

}  // namespace hubble::cuda
