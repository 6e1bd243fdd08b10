#include "session/map_unit.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "image/surface_brightness.hpp"
#include "io/named_unit.hpp"

namespace hubble {

Conversion named_unit(const Legend& legend, const Settings& settings, const Facts& facts) {
  try {
    if (names_magnitudes(settings.style.map_unit)) throw usage_error("it is for a map of light, as from light V");
    return conversion(facts.units, legend.dimension, parse_unit(settings.style.map_unit), settings.style.units);
  } catch (const Error& error) {
    throw usage_error("map-unit {} does not suit the {}: {}; change it, or use no-map-unit", settings.style.map_unit,
                      legend.name, error.what());
  }
}

bool names_magnitudes(std::string_view unit) {
  std::string plain = lower(unit);
  std::erase_if(plain, [](char c) { return std::string_view(" ^*(){}").find(c) != std::string_view::npos; });
  return std::ranges::count(words("mag/arcsec2 mag/arcsec² magarcsec-2 magarcsec⁻²"), plain) > 0;
}

Conversion unit_of_magnitudes(double factor) { return {factor, magnitude_label, "mag arcsec-2"}; }

void require_solar_luminosities(std::string_view unit) {
  const std::vector<io::UnitPower> powers = parse_unit(unit).powers;
  if (std::ranges::count(powers, "solLum", &io::UnitPower::symbol) > 0) return;
  throw usage_error(
      "starlight cannot be given in {}, since it is counted in the Sun's light in its band; give a unit such as "
      "Lsun/pc^2, or mag/arcsec^2",
      unit);
}

}  // namespace hubble
