// Multivectors as users type them: "screw(z, 90, 0.5) * dilate(2)", "exp(-0.3 * e12)".
#pragma once

#include <string_view>

#include "ga/conformal/versors.hpp"

namespace hubble::ga::conformal {

// The origin e0 of an expression is `center`, and the points that it names are wrapped about it.
struct Setting {
  Vec3 center{0};
  Vec3 period{0};
  Quat rotation{1, 0, 0, 0};  // To the screen's axes, which "right", "up" and "out" name.
};

Multivector evaluate(std::string_view expression, const Setting& setting = {});  // Throws usage errors.

}  // namespace hubble::ga::conformal
