#include "dataset/population.hpp"

#include <cmath>
#include <numbers>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"
#include "expression/formula.hpp"
#include "generated/dataset_table.hpp"
#include "io/population.hpp"

namespace hubble {

Population::Population(const std::string& path, std::string table) : path_(path) {
  auto [ages, metals, magnitudes] = io::parse_population(path, std::move(table), band_names());
  const bool has_one_z = metals.size() == 1;  // It then holds for all, as if the table gave it twice.
  if (has_one_z) metals.push_back(2 * metals[0]);
  for (std::vector<double>* axis : {&ages, &metals}) {
    for (double& knot : *axis) knot = std::log10(knot);
  }
  for (const auto& [name, of_band] : magnitudes) {
    std::vector<double> logarithms(ages.size() * metals.size());
    for (size_t i = 0; i < logarithms.size(); ++i)
      logarithms[i] = 0.4 * std::numbers::ln10 * (band_named(name).solar_magnitude - of_band[i % of_band.size()]);
    lookups_[name] = expression::Lookup::text_of(ages, metals, logarithms);
  }
}

const Population& Population::built_in() {
  static const Population parsec("the built-in population", std::string(dataset_table("population.txt")));
  return parsec;
}

std::string Population::formula_of_light(const StellarBand& band, std::string_view log_age, std::string_view log_metals,
                                         std::string_view tag) const {
  const auto found = lookups_.find(std::string(band.name));
  if (found == lookups_.end()) {
    std::vector<std::string> names;
    names.reserve(lookups_.size());
    for (const auto& [name, lookup] : lookups_) names.push_back(name);
    throw usage_error("{} has no band {}; add that column, choose from {}, or use no-population", path_, band.name,
                      join(names));
  }
  const std::string table = found->second + std::string(tag);
  return formula_of(expression::Operation::exp, {expression::formula_of_lookup(table, log_age, log_metals)});
}

double Population::light(const StellarBand& band, double years, double metals) const {
  const auto logarithm = [](double value) { return expression::formula_of_number(std::log10(value)); };
  return expression::Program(formula_of_light(band, logarithm(years), logarithm(metals))).constant();
}

}  // namespace hubble
