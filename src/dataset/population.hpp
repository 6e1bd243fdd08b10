// The light of stars that were born together, as a function of their age and metals.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "dataset/bands.hpp"

namespace hubble {

class Population {
 public:
  Population(const std::string& path, std::string table);  // The text of a table: see io/population.hpp.
  static const Population& built_in();

  // The formula of a band's luminosity, in the Sun's, for each solar mass at birth. The operands are the formulas of
  // log10 of the age in years, and of log10 of the metals. It is a usage error if the table lacks the band. The tag,
  // such as stars_alone_tag, can be found in any formula that is made from this one.
  std::string formula_of_light(const StellarBand& band, std::string_view log_age, std::string_view log_metals,
                               std::string_view tag = "") const;
  double light(const StellarBand& band, double years, double metals) const;  // Its value.

 private:
  std::string path_;
  std::map<std::string, std::string> lookups_;  // By band, of the luminosity's logarithm.
};

}  // namespace hubble
