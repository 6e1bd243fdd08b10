#include <cub/block/block_reduce.cuh>
#include <numeric>

#include "card/cells.hpp"
#include "card/cuda/grid.cuh"
#include "card/cuda/numbers.cuh"

namespace hubble::card {
namespace {

struct AsStored {
  Source source;

  __device__ double operator()(size_t index, uint32_t /*in_cell*/) const { return source[index]; }
};

struct IntoSlot {
  Source source;
  Narrowing narrowing;
  const uint32_t* order;  // Null if the numbers are by slot.
  float* values;
  float* heads;

  __device__ float narrowed(double number) const {
    if (narrowing.kind == Narrowing::test) {
      const bool passes = number < narrowing.limit   ? narrowing.passes_below
                          : number > narrowing.limit ? narrowing.passes_above
                                                     : narrowing.passes_at;
      return passes && isfinite(number) ? 1 : 0;
    }
    const float rounded = isfinite(number) ? __double2float_rn(number) : nanf("");
    return narrowing.kind == Narrowing::rounded ? rounded : __double2float_rn(number - rounded);
  }

  __device__ double operator()(size_t slot, uint32_t in_cell) const {
    const float value = values[slot] = narrowed(source[order != nullptr ? order[slot] : slot]);
    if (in_cell < Gathered::head) heads[size_t{blockIdx.x} * Gathered::head + in_cell] = value;
    return value;
  }
};

struct Plus {
  __device__ Tally operator()(const Tally& a, const Tally& b) const { return a + b; }
};

// A block takes a cell.
template <class Take>
__global__ void tally_cells(Take take, size_t count, uint32_t cell, Tally* tallies) {
  using Reduce = cub::BlockReduce<Tally, block_threads>;
  __shared__ typename Reduce::TempStorage room;
  const size_t begin = size_t{blockIdx.x} * cell;
  Tally mine;
  for (uint32_t i = threadIdx.x; i < cell && begin + i < count; i += block_threads) {
    const double value = take(begin + i, i);
    if (isfinite(value)) {
      mine = mine + Tally{value, value, value != 0 ? fabs(value) : Tally::endless, value, 0};
    } else {
      ++mine.not_finite;
    }
  }
  const Tally all = Reduce(room).Reduce(mine, Plus());
  if (threadIdx.x == 0) tallies[blockIdx.x] = all;
}

size_t cells_for(size_t count, uint32_t cell) { return (count + cell - 1) / cell; }

template <class Take>
std::vector<Tally> tallies_of(Take take, size_t count, uint32_t cell) {
  std::vector<Tally> tallies(cells_for(count, cell));
  cuda::Memory memory;
  Tally* found = reserved<Tally>(memory, tallies.size());
  tally_cells<<<static_cast<unsigned>(tallies.size()), block_threads>>>(take, count, cell, found);
  copy_to_host(tallies.data(), found, tallies.size() * sizeof(Tally));
  return tallies;
}

Gathered into_slots(const Strided& numbers, Narrowing narrowing, const uint32_t* order, size_t count, uint32_t cell) {
  const int gpu = *numbers.first.gpu;
  const cuda::DeviceScope scope(gpu);
  const std::shared_ptr<float> values = allocated<float>(count);
  Gathered gathered{std::make_shared<const Array<float>>(gpu, values, count)};
  gathered.heads.resize(cells_for(count, cell) * Gathered::head);
  const std::shared_ptr<float> heads = allocated<float>(gathered.heads.size());
  gathered.cells = tallies_of(IntoSlot{Source(numbers), narrowing, order, values.get(), heads.get()}, count, cell);
  copy_to_host(gathered.heads.data(), heads.get(), gathered.heads.size() * sizeof(float));
  return gathered;
}

}  // namespace

Tally survey(const Strided& numbers, uint32_t count) {
  const cuda::DeviceScope scope(*numbers.first.gpu);
  const std::vector<Tally> tallies = tallies_of(AsStored{Source(numbers)}, count, 32768);
  return std::accumulate(tallies.begin(), tallies.end(), Tally{});
}

Gathered gather(const Strided& numbers, Narrowing narrowing, const Array<uint32_t>& order, uint32_t cell) {
  return into_slots(numbers, narrowing, order.on_gpu(), order.size(), cell);
}

Gathered keep(const Strided& by_slot, uint32_t count, uint32_t cell) {
  return into_slots(by_slot, {}, nullptr, count, cell);
}

}  // namespace hubble::card
