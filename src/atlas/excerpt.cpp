#include "atlas/excerpt.hpp"

#include <algorithm>

#include "io/table.hpp"

namespace hubble::atlas {

void Excerpt::append(uint64_t first, uint32_t count) {
  const Run run{size() + count, first + count};
  if (!runs_.empty() && runs_.back().end_in_whole == first) runs_.pop_back();
  runs_.push_back(run);
}

Origin Excerpt::origin() const {
  constexpr uint32_t rows_at_once = 16384;  // They are still in the cache when they are inspected.
  return {part_, {0, rows_at_once, rows_at_once, size()}};
}

void Excerpt::read(size_t part, uint64_t first, size_t count, std::span<const Destination> destinations) const {
  std::vector<Destination> next(destinations.begin(), destinations.end());
  const uint64_t end = first + count;
  for (auto run = std::ranges::upper_bound(runs_, first, {}, &Run::end); first < end; ++run) {
    const size_t rows = std::min<uint64_t>(end, run->end) - first;
    whole_.read(part, run->end_in_whole - (run->end - first), rows, next);
    for (Destination& destination : next) destination.values = io::advanced(destination.values, rows);
    first += rows;
  }
}

}  // namespace hubble::atlas
