// Headings and units that say that a column holds logarithms.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hubble::io::text {

struct Logarithm {
  double base = 10;
  std::string of;  // "M/Msun" for "log10(M/Msun)", "solMass" for "dex(solMass)", and nothing for "dex".
};

// Whatever follows a leading log, log10, lg, dex or ln. The caller must check that it means something.
std::optional<Logarithm> split_logarithm(std::string_view text);

}  // namespace hubble::io::text
