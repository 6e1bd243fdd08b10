// The splats of a piece crowd into a few squares, and their atomic additions to those bins would queue. So a block
// first counts them in shared memory, and then claims each bin's places at once.
#pragma once

#include "render/cuda/bins.cuh"
#include "render/cuda/round.cuh"

namespace hubble::cuda {

// It lives in shared memory. It has a line for each colour of square, which the first square of that colour gets.
template <int threads>
class Ledger {
 public:
  // It stands for a splat's place until that is known.
  using Ticket = uint32_t;
  static constexpr Ticket no_ticket = ~0U;

  // The whole block calls these three, and synchronizes before and after each.
  __device__ void open() {
    for (unsigned i = threadIdx.x; i < lines; i += threads) first_bin_[i] = unused;
    for (unsigned i = threadIdx.x; i < lines * width; i += threads) counts_[i] = 0;
  }
  __device__ void claim(const Bins& bins) {
    uint32_t places[steps];  // All the additions are under way before any is waited for.
    for_each_bin([&](int step, uint32_t bin, uint32_t count) {
      places[step] = count > 0 ? atomicAdd(bins.places + bin, count) : 0;
    });
    for_each_bin([&](int step, uint32_t /*bin*/, uint32_t& count) { count = places[step]; });
  }
  __device__ void clear_counts() {
    for_each_bin([](int /*step*/, uint32_t /*bin*/, uint32_t& count) { count = 0; });
  }

  __device__ Ticket enter(const Bins& bins, Square square, unsigned sheet) {
    const uint32_t line = (square.color + sheet / width * 21) % lines,
                   first_bin = square.first_bin + sheet / width * width;
    uint32_t owner = *static_cast<volatile uint32_t*>(first_bin_ + line);
    if (owner == unused) owner = atomicCAS(first_bin_ + line, unused, first_bin);
    if (owner != first_bin && owner != unused) return atomicAdd(bins.places + square.first_bin + sheet, 1);
    const uint32_t entry = line * width + sheet % width;
    return is_entered | entry << 16 | atomicAdd(counts_ + entry, 1);
  }

  // Once the places are claimed. No bin may have had more than 2^16 splats entered.
  __device__ uint32_t place_of(Ticket ticket) const {
    return (ticket & is_entered) == 0 ? ticket : counts_[(ticket & ~is_entered) >> 16] + (ticket & 0xffff);
  }

 private:
  static constexpr unsigned lines = Square::colors, width = 2 * Warp::size;  // A line has so many sheets.
  static constexpr uint32_t unused = ~0U, is_entered = 1U << 31;

  static constexpr int steps = lines * width / threads;

  template <class Visit>
  __device__ void for_each_bin(Visit visit) {
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      const unsigned entry = step * threads + threadIdx.x;
      const uint32_t first_bin = first_bin_[entry / width];
      if (first_bin != unused) visit(step, first_bin + entry % width, counts_[entry]);
    }
  }

  uint32_t first_bin_[lines];
  uint32_t counts_[lines * width];  // Once they are claimed, the first of each bin's places.
};

}  // namespace hubble::cuda
