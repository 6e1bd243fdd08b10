// The catalogue of haloes that the settings ask for.
#pragma once

#include <memory>

#include "io/halos/catalog.hpp"
#include "jobs/master.hpp"
#include "jobs/measured.hpp"

namespace hubble {

// That of the output at or before the settings' time. It is found or read once, and from then on the source's facts
// have it too. If the settings ask for none and the file stores none, a usage error says how to get one.
std::shared_ptr<const HaloCatalog> halos_of(const Master& master, const Settings& settings);

// Goes to halo N if there is no centre yet and a cut is halo==N. The sample, by which a view is otherwise chosen, has
// few of a halo's particles or none.
void frame_lone_halo(const Master& master, Settings& settings);

// The haloes as columns: their numbers, counts, masses, positions and so on, in the units that the settings show.
// Unless those are the file's, a last column of ones is named after them, so that each row says what its numbers mean.
struct HaloListing {
  std::vector<int64_t> numbers, hosts;  // A double could not hold every finder's numbers.
  std::vector<Measured> columns;
};
HaloListing listing_of(const HaloTable& table, const Gauge& gauge);

// What `save-halos` writes.
std::string csv_of(const HaloTable& table, const Gauge& gauge);

}  // namespace hubble
