#include "io/critical_density.hpp"

#include <numbers>

#include "io/constants.hpp"

namespace hubble {

std::optional<double> critical_density(const Units& units) {
  // In km/s/kpc. Without a unit of time, only h tells the rate of expansion.
  Cosmology model = units.cosmology;
  const bool has_rate = model.hubble0 > 0 && units.time_gyr() > 0;
  model.hubble0 = has_rate ? model.hubble0 * io::gyr_per_kpc_over_kms / units.time_gyr() : 0.1 * units.little_h;
  const double density_unit = physical_factor(units, dimensions::density);
  if (!units.cosmological || !model.known() || !(density_unit > 0)) return std::nullopt;
  const double rate = model.hubble_at(units.expansion);
  return 3 * rate * rate / (8 * std::numbers::pi * io::gravity) / density_unit;
}

}  // namespace hubble
