// What a neighbour search tells the user. The two warnings say nothing for a count of 0.
#pragma once

#include <cstdint>

#include "core/family.hpp"
#include "core/geometry.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace hubble {

inline void report_search(Family family, uint64_t count, size_t neighbors, Vec3 period) {
  note("computing h and density of {} {} particle{} from {} neighbour{}{}", format_count(count), name_of(family),
       count == 1 ? "" : "s", neighbors, neighbors == 1 ? "" : "s",
       is_periodic(period) ? ", across periodic edges" : "");
}

inline void report_heaps(Family family, uint64_t count, size_t neighbors) {
  if (count == 0 || neighbors == 1) return;
  warn("{} {} particles lie in heaps of {} or more at one position; they get h = 0 and the family's largest density",
       format_count(count), name_of(family), neighbors);
}

inline void report_lost_densities(Family family, uint64_t count) {
  if (count == 0) return;
  warn(
      "the density of {} {} particle{} is too many decades from that of the others to be computed; a region leaves "
      "strays out",
      format_count(count), name_of(family), count == 1 ? "" : "s");
}

}  // namespace hubble
