#include "analysis/places.hpp"

#include <algorithm>
#include <array>

#include "core/cancel.hpp"

namespace hubble {

std::vector<int64_t> places_of_marks(const Snapshot& snapshot, const Marks& marks) {
  constexpr uint64_t batch = 1 << 16;
  const std::vector<int64_t> marked = marks.ids();
  std::vector<int64_t> places, ids;
  if (marked.empty() || !marks.can_match(snapshot.info())) return places;
  int64_t place = 0;
  const std::vector<Part>& parts = snapshot.info().parts;
  for (size_t part = 0; part < parts.size(); ++part) {
    const bool has_ids = parts[part].has("id");  // Otherwise a particle's id is its place.
    for (uint64_t first = 0; first < parts[part].count; first += batch) {
      throw_if_cancelled();
      ids.resize(std::min(batch, parts[part].count - first));
      if (has_ids) snapshot.read(part, first, ids.size(), std::array{Destination{"id", ids.data()}});
      for (const int64_t id : ids) {
        if (std::ranges::binary_search(marked, has_ids ? id : place)) places.push_back(place);
        ++place;
      }
    }
  }
  return places;
}

}  // namespace hubble
