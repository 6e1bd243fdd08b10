// The radial profile of the shown particles, in shells or rings, as a table and as plots.
#pragma once

#include <optional>
#include <vector>

#include "dataset/vocabulary.hpp"
#include "jobs/master.hpp"
#include "jobs/measured.hpp"
#include "scene/plot.hpp"

namespace hubble {

// Its numbers are in the file's units, and each vector has one for each shell.
struct RadialProfile {
  std::vector<Shell> shells;
  Gauge gauge;
  bool has_rings = false;
  std::vector<double> circular_velocities;
  std::optional<ResolvedQuantity> quantity;  // It is set if one is mapped, and the shown particles have it.
  std::vector<double> means;

  std::vector<Measured> columns() const;
  Plot plot() const;  // The density in all and by family, followed by the velocities and the mean.
};

RadialProfile profile_sphere(const Master& master, const Settings& settings, Sphere sphere);

}  // namespace hubble
