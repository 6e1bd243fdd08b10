#include "dataset/typical.hpp"

#include <bit>
#include <numeric>
#include <vector>

#include "core/threads.hpp"

namespace hubble {
namespace {

constexpr size_t exponents = 2048;
constexpr int bias = 1023;

size_t bin_of(double value) { return std::bit_cast<uint64_t>(value) >> 52 & (exponents - 1); }

int median_of(std::span<const uint64_t> counts) {
  const uint64_t total = std::reduce(counts.begin() + 1, counts.end());
  uint64_t below = 0;
  for (size_t bin = 1; total > 0 && bin < counts.size(); ++bin) {
    below += counts[bin];
    if (2 * below >= total) return static_cast<int>(bin) - bias;
  }
  return 0;
}

}  // namespace

Typical typical_exponents(const World& world, std::span<const Group* const> groups) {
  std::vector<uint64_t> counts(2 * exponents);
  world.together([&] {
    std::vector<std::vector<uint64_t>> of_thread(thread_count(), counts);
    for (const Group* group : groups) {
      const Group::Positions positions = group->positions();
      const Field& mass = group->field("mass");
      parallel_ranges(group->size(), 1 << 16, [&](size_t begin, size_t end, int thread) {
        for (size_t slot = begin; slot < end; ++slot) {
          ++of_thread[thread][bin_of(largest(glm::abs(positions[slot])))];
          ++of_thread[thread][exponents + bin_of(mass[slot])];
        }
      });
    }
    for (const std::vector<uint64_t>& some : of_thread) {
      for (size_t bin = 0; bin < counts.size(); ++bin) counts[bin] += some[bin];
    }
  });
  world.all_reduce(counts, Reduction::sum);
  return {median_of(std::span(counts).first(exponents)), median_of(std::span(counts).subspan(exponents))};
}

}  // namespace hubble
