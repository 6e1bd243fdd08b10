// The Machine of a CUDA GPU. Its work is queued on the default stream of the calling thread's current device.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <span>

#include "card/cuda/grid.cuh"
#include "card/cuda/numbers.cuh"
#include "card/cuda/scan.hpp"
#include "card/cuda/sort.hpp"
#include "core/memory.hpp"
#include "device/staging.hpp"
#include "hubble/error.hpp"

namespace hubble::space::device {

struct CudaWarp {
  static constexpr uint32_t lanes = 32;

  __device__ static bool any(bool vote) { return __any_sync(~0U, vote) != 0; }
  __device__ static int count(bool vote) { return __popc(__ballot_sync(~0U, vote)); }
  __device__ static int lowest_bit(uint32_t bits) { return __ffs(static_cast<int>(bits)) - 1; }
};

// An array whose elements all threads share. Each is used as a std::atomic_ref would be, with relaxed order.
struct CudaWords {
  struct Word {
    __device__ uint32_t load(std::memory_order) const { return *static_cast<volatile uint32_t*>(at); }
    __device__ void store(uint32_t value, std::memory_order) const { *static_cast<volatile uint32_t*>(at) = value; }
    __device__ void fetch_add(uint32_t value, std::memory_order) const { atomicAdd(at, value); }
    __device__ bool compare_exchange_strong(uint32_t& expected, uint32_t value, std::memory_order) const {
      const uint32_t wanted = expected;
      expected = atomicCAS(at, wanted, value);
      return expected == wanted;
    }

    uint32_t* at;
  };

  __device__ Word operator[](uint32_t index) const { return {words + index}; }

  uint32_t* words;
};

template <class Body>
__global__ void run_each(size_t count, Body body) {
  if (card::item() < count) body(card::item());
}

template <class Test>
__global__ void test_each(size_t count, Test test, bool* found) {
  if (card::item() < count && test(card::item())) *found = true;
}

template <bool is_shared, class Body>
__global__ void run_warps(size_t first, size_t end, uint32_t warp_bytes, char* scratch,
                          const __grid_constant__ Body body) {
  extern __shared__ __align__(16) char shared[];
  const uint32_t lane = threadIdx.x % CudaWarp::lanes, in_block = threadIdx.x / CudaWarp::lanes;
  const size_t warp = size_t{blockIdx.x} * (blockDim.x / CudaWarp::lanes) + in_block;
  const size_t home = first + warp * CudaWarp::lanes;
  if (home < end) body(home, lane, is_shared ? shared + in_block * warp_bytes : scratch + warp * warp_bytes);
}

class CudaMachine {
 public:
  using Warp = CudaWarp;
  using Words = CudaWords;
  using Numbers = card::Source;  // Reads a Strided that lies on the GPU.

  explicit CudaMachine(int gpu) : gpu_(gpu) {}

  int gpu() const { return gpu_; }
  cuda::DeviceScope enter() const { return cuda::DeviceScope(gpu_); }  // All else is called while this lives.

  template <class T>
  std::shared_ptr<T> allocate(size_t count) {
    const auto memory = std::make_shared<cuda::Memory>();
    if (memory->reserve(count * sizeof(T))) return {memory, memory->as<T>()};
    throw Error(Fault::environment, "the GPU has " + format_bytes(static_cast<double>(cuda::free_bytes())) +
                                        " free, and the search needs " + format_bytes(1.0 * count * sizeof(T)) +
                                        " more there; free some, or use --backend simd");
  }

  // fill(first, values) and take(first, values) are called on the host's threads, for runs of the values.
  template <class T, class Fill>
  void upload(T* to, size_t count, Fill fill) {
    staging_.upload(to, count, sizeof(T),
                    [&](size_t first, size_t size, void* run) { fill(first, std::span(static_cast<T*>(run), size)); });
  }
  template <class T, class Take>
  void download(const T* from, size_t count, Take take) {
    staging_.download(from, count, sizeof(T), [&](size_t first, size_t size, void* run) {
      take(first, std::span(static_cast<const T*>(run), size));
    });
  }

  // It waits for the work before it.
  template <class T>
  T value_at(const T* from) {
    T value{};
    card::copy_to_host(&value, from, sizeof(T));
    return value;
  }

  template <class Body>
  void for_each(size_t count, Body body) {
    if (count > 0) run_each<<<card::blocks_for(count), card::block_threads>>>(count, body);
    cuda::check(cudaGetLastError(), doing);
  }

  template <class Test>
  bool any_of(size_t count, Test test) {
    const std::shared_ptr<bool> flag = allocate<bool>(1);
    cuda::check(cudaMemset(flag.get(), 0, sizeof(bool)), doing);
    test_each<<<card::blocks_for(count), card::block_threads>>>(count, test, flag.get());
    return value_at(flag.get());
  }

  // Calls body(home, lane, scratch) on whole warps, which take the items from `first` up to `end`, and waits for them.
  // A lane's item is home + lane, and may be past the end. A warp's scratch has `lane_bytes` for each of its lanes.
  template <class Body>
  void for_each_warp(size_t first, size_t end, size_t lane_bytes, Body body) {
    const size_t warps = (end - first + Warp::lanes - 1) / Warp::lanes, warp_bytes = lane_bytes * Warp::lanes;
    const bool is_shared = warp_bytes <= shared_bytes;
    const size_t together = std::clamp<size_t>(shared_bytes / std::max<size_t>(warp_bytes, 1), 1, warps_a_block);
    const std::shared_ptr<char> scratch = is_shared ? nullptr : allocate<char>(warps * warp_bytes);
    const auto kernel = is_shared ? run_warps<true, Body> : run_warps<false, Body>;
    kernel<<<(warps + together - 1) / together, together * Warp::lanes, is_shared ? together * warp_bytes : 0>>>(
        first, end, warp_bytes, scratch.get(), body);
    cuda::check(cudaGetLastError(), doing);
    cuda::check(cudaStreamSynchronize(nullptr), doing);
  }

  // Sorts the first keys and values by the keys, with the second ones as room.
  void sort(std::array<std::shared_ptr<uint64_t>, 2>& keys, std::array<std::shared_ptr<uint32_t>, 2>& values,
            uint32_t count) {
    if (card::sort_pairs({keys[0].get(), keys[1].get()}, {values[0].get(), values[1].get()}, count) == 0) return;
    std::swap(keys[0], keys[1]);
    std::swap(values[0], values[1]);
  }

  // Replaces each value by the sum of those before it.
  void sum_earlier(uint32_t* values, size_t count) { card::sum_earlier(values, count); }

 private:
  static constexpr const char* doing = "searching";
  static constexpr size_t shared_bytes = 48 << 10;  // What a block may have on any GPU.
  static constexpr size_t warps_a_block = 2;

  int gpu_;
  cuda::Staging staging_;
};

}  // namespace hubble::space::device
