#include "dataset/bands.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace hubble {
namespace {

// Their equations 1 to 3, which hold from 0.3 to 3.3 micrometres.
double extinction_at(double micrometres) {
  constexpr double r_v = 3.1;
  const double x = 1 / micrometres;
  if (x < 1.1) return (0.574 - 0.527 / r_v) * std::pow(x, 1.61);
  constexpr std::array a{1.0, 0.17699, -0.50447, -0.02427, 0.72085, 0.01979, -0.77530, 0.32999};
  constexpr std::array b{0.0, 1.41338, 2.28305, 1.07233, -5.38434, -0.62251, 5.30260, -2.09002};
  double sum = 0;
  for (size_t k = a.size(); k-- > 0;) sum = sum * (x - 1.82) + a.at(k) + b.at(k) / r_v;
  return sum;
}

}  // namespace

const StellarBand* find_band(std::string_view name) {
  const auto* found = std::ranges::find(all_bands, name, &StellarBand::name);
  return found == all_bands.end() ? nullptr : found;
}

const StellarBand& band_named(std::string_view name) {
  const StellarBand* band = find_band(name);
  HUBBLE_CHECK(band != nullptr, "the band '{}'", name);
  return *band;
}

std::vector<std::string> band_names() {
  std::vector<std::string> names;
  names.reserve(all_bands.size());
  for (const StellarBand& band : all_bands) names.emplace_back(band.name);
  return names;
}

double extinction_in(const StellarBand& band) {
  return extinction_at(band.wavelength) / extinction_at(band_named("V").wavelength);
}

}  // namespace hubble
