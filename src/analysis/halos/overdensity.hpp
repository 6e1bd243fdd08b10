// The sphere about each halo whose mean density is 200 times the critical one.
#pragma once

#include <optional>

#include "analysis/halos/population.hpp"
#include "io/halos/catalog.hpp"

namespace hubble::halos {

// The critical density at that expansion factor, as the file would store a density then: in its units, and comoving.
// There is none if the cosmology or the units are not known.
std::optional<double> critical_density(const SnapshotInfo& info, double expansion);

// Collective. Sets r200c and m200c from all the particles about each halo's position, members or not. Both are 0 for a
// halo that is nowhere dense enough. The haloes' counts and masses say where to begin.
void measure_overdensities(const Population& population, std::span<Halo> halos);

}  // namespace hubble::halos
