// A model of a stellar population: how bright stars that were born together are at each age and metallicity.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace hubble::io {

struct PopulationTable {
  std::vector<double> ages;    // In years. They rise, and there are at least two.
  std::vector<double> metals;  // As shares of the mass. They rise, and are above 0.
  // By band, the absolute magnitude of a solar mass at birth. All the ages of one metallicity follow one another.
  std::map<std::string, std::vector<double>> magnitudes;
};

// The text has a header row with age, Z and some of the bands, and a row for each age at each Z. `path` is for
// messages.
PopulationTable parse_population(const std::string& path, std::string text, const std::vector<std::string>& bands);

}  // namespace hubble::io
