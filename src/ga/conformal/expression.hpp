// Multivectors as users type them: "screw(z, 90, 0.5) * dilate(2)", "exp(-0.3 * e12)".
#pragma once

#include <string_view>

#include "ga/conformal/setting.hpp"
#include "ga/conformal/versors.hpp"

namespace hubble::ga::conformal {

Multivector evaluate(std::string_view text, const Setting& setting = {});  // Throws usage errors.

}  // namespace hubble::ga::conformal
