#include "image/painter.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace hubble {

Point Arc::at(double angle) const { return {middle.x + radius * std::cos(angle), middle.y + radius * std::sin(angle)}; }

void Painter::arc(const Arc& arc, double width, Ink ink) {
  constexpr double most_sag = 0.04;  // Of a chord, in pixels.
  const int chords =
      std::max(1, static_cast<int>(std::ceil((arc.to - arc.from) * std::sqrt(arc.radius / 8 / most_sag))));
  std::vector<Point> path;
  for (int i = 0; i <= chords; ++i) path.push_back(arc.at(std::lerp(arc.from, arc.to, 1.0 * i / chords)));
  stroke(path, width, ink);
}

}  // namespace hubble
