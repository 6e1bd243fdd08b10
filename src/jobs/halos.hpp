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

// The haloes as columns: their numbers, counts, masses, positions and so on, in the units that the settings show.
struct HaloListing {
  std::vector<int64_t> numbers, hosts;  // A double could not hold every finder's numbers.
  std::vector<Measured> columns;
};
HaloListing listing_of(const HaloTable& table, const Gauge& gauge);

// What `save-halos` writes.
std::string csv_of(const HaloTable& table, const Gauge& gauge);

}  // namespace hubble
