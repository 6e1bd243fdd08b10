#include "space/cells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/random.hpp"
#include "core/serial.hpp"
#include "core/threads.hpp"
#include "space/sieve.hpp"

namespace hubble::space {
namespace {

constexpr size_t wanted_cells = 4096;  // Enough for culling to pay, few enough to plan a frame in microseconds.
constexpr size_t smallest_cell = 1024;
constexpr size_t largest_cell = 32768;
constexpr size_t samples_a_cell = 32;

// x, y, z and the density. Without densities x stands in for them, and no cut looks at it.
using Columns = std::array<const float*, 4>;

// The cuts are the medians of a sample.
Sieve<float> make_cuts(const Columns& columns, size_t count, int depth, int density_cuts) {
  const uint32_t leaves = 1U << depth;
  std::vector<Sieve<float>::Coordinates> sample(depth > 0 ? samples_a_cell * leaves : 0);
  parallel_ranges(sample.size(), 4096, [&](size_t begin, size_t end, int) {
    Random random(1, begin);
    for (size_t i = begin; i < end; ++i) {
      const size_t index = random.bits() % count;
      for (size_t axis = 0; axis < 4; ++axis)
        sample[i][axis] = std::isnan(columns[axis][index]) ? 0 : columns[axis][index];
    }
  });
  return Sieve<float>::of_sample(std::move(sample), leaves, 1U << density_cuts);
}

// A counting sort by leaf. Returns where each leaf starts, and the end.
std::vector<uint32_t> sort_by_leaf(const Columns& columns, const Sieve<float>& cuts, size_t leaves,
                                   std::span<uint32_t> order) {
  const size_t count = order.size();
  const size_t grain = std::max<size_t>(1 << 16, count / (4 * thread_count()) + 1);
  std::vector<std::vector<uint32_t>> next((count + grain - 1) / grain, std::vector<uint32_t>(leaves));
  Buffer<uint16_t> leaf(count);
  parallel_ranges(count, grain, [&](size_t begin, size_t end, int) {
    constexpr size_t stretch = 1 << 16;
    uint32_t* counts = next[begin / grain].data();
    for (; begin < end; begin += stretch) {
      cancellation_point();
      const auto coordinates_of = [&](size_t i) {
        return std::array{columns[0][begin + i], columns[1][begin + i], columns[2][begin + i], columns[3][begin + i]};
      };
      cuts.sift(std::min(stretch, end - begin), coordinates_of, [&](size_t i, uint32_t found) {
        leaf[begin + i] = static_cast<uint16_t>(found);
        ++counts[found];
      });
    }
  });
  std::vector<uint32_t> starts(leaves + 1);
  for (size_t i = 0; i < leaves; ++i) {
    starts[i + 1] = starts[i];
    for (auto& places : next) starts[i + 1] += std::exchange(places[i], starts[i + 1]);
  }
  parallel_ranges(count, grain, [&](size_t begin, size_t end, int) {
    uint32_t* places = next[begin / grain].data();
    serial_for(end - begin, [&](size_t k) {
      const size_t i = begin + k;
      __builtin_prefetch(order.data() + places[leaf[std::min(i + 16, end - 1)]], 1);
      order[places[leaf[i]]++] = static_cast<uint32_t>(i);
    });
  });
  return starts;
}

}  // namespace

CellLayout make_cells(std::array<std::span<const float>, 3> position, std::span<const float> density, int ranks) {
  const size_t count = position[0].size();
  // A thin share lights too few pixels to hide a cell, and its rank has few threads to plan a frame. So it does without
  // the two cuts by density, which leaves it a quarter of the cells, each as compact as before.
  const bool is_thin = ranks >= 8 && count <= wanted_cells / 4 * largest_cell;
  const size_t cell = std::clamp(count / (is_thin ? wanted_cells / 4 : wanted_cells), smallest_cell, largest_cell);
  const int depth = std::min(16, static_cast<int>(std::bit_width((std::max<size_t>(count, 1) - 1) / cell)));
  // A cut by density doubles a cell's volume, and the largest cells must still fit a GPU's shared memory.
  const int density_cuts = density.empty() || is_thin || depth < 6 ? 0 : depth > 13 ? 1 : 2;
  const size_t leaves = size_t{1} << depth;
  const Columns columns{position[0].data(), position[1].data(), position[2].data(),
                        (density.empty() ? position[0] : density).data()};
  CellLayout layout{.order = Buffer<uint32_t>(count)};
  const std::vector<uint32_t> starts =
      sort_by_leaf(columns, make_cuts(columns, count, depth, density_cuts), leaves, layout.order.span());

  parallel_for(leaves, [&](size_t leaf, int) {
    Random random(2, leaf);
    uint32_t* order = layout.order.data() + starts[leaf];
    const uint32_t size = starts[leaf + 1] - starts[leaf];
    serial_for(std::max(size, 1U) - 1, [&](size_t done) {
      const auto left = static_cast<uint32_t>(size - done);
      std::swap(order[left - 1], order[random.below(left)]);
    });
  });
  // No cut parts particles at one position, so a leaf may need several cells.
  for (size_t leaf = 0; leaf < leaves; ++leaf) {
    for (uint32_t begin = starts[leaf]; begin < starts[leaf + 1]; begin += Cell::most_particles) {
      layout.cells.push_back({begin, std::min(Cell::most_particles, starts[leaf + 1] - begin)});
      layout.turns.push_back(static_cast<uint16_t>(leaf));
    }
  }
  return layout;
}

Tree tree_of_cells(std::span<const uint16_t> turns, const std::function<Box(uint32_t cell)>& bounds_of) {
  const auto divide = [&](Node node) {
    const unsigned last = turns[node.end - 1], first_to_differ = std::bit_floor(turns[node.first] ^ last);
    if (first_to_differ == 0) return node.halfway();
    const auto right = std::lower_bound(turns.begin() + node.first, turns.begin() + node.end, last & -first_to_differ);
    return static_cast<uint32_t>(right - turns.begin());
  };
  return {static_cast<uint32_t>(turns.size()), {.divide = divide, .bound = bounds_of}};
}

}  // namespace hubble::space
