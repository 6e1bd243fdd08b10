// The bands of starlight: Johnson and Cousins' UBVRI, and JHK, in the Vega system.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace hubble {

struct StellarBand {
  std::string_view name;
  double solar_magnitude;  // Absolute (Willmer 2018).
  double wavelength;       // Effective, in micrometres (Bessell, Castelli and Plez 1998).
  double zero_flux;        // Of magnitude 0, in janskys (likewise).
};

inline constexpr std::array<StellarBand, 8> all_bands{{{"U", 5.61, 0.366, 1790},
                                                       {"B", 5.44, 0.438, 4063},
                                                       {"V", 4.81, 0.545, 3636},
                                                       {"R", 4.43, 0.641, 3064},
                                                       {"I", 4.10, 0.798, 2416},
                                                       {"J", 3.67, 1.22, 1589},
                                                       {"H", 3.32, 1.63, 1021},
                                                       {"K", 3.27, 2.19, 640}}};

const StellarBand* find_band(std::string_view name);  // Null if there is none.
const StellarBand& band_named(std::string_view name);
std::vector<std::string> band_names();

// The optical depth of dust in this band over that in V, by the curve of Cardelli, Clayton and Mathis (1989) for the
// Milky Way's R_V of 3.1.
double extinction_in(const StellarBand& band);

}  // namespace hubble
