// The faces of a periodic box that is seen along its axes. The part of a kernel that crosses one of them comes back
// through the opposite one, and the picture is empty outside them. kernels/faces-inl.hpp draws such kernels.
#pragma once

namespace hubble {

// Where the box lies along one of the picture's axes, in pixels. An open axis has faces that nothing reaches.
struct FacePair {
  static constexpr float far_away = 1e30F;

  float low = -far_away;
  float high = far_away;
  float seen_low = 0;  // The part of the box that is in the picture.
  float seen_high = 0;

  constexpr float period() const { return high - low; }

  // The share of a column, or a row, that lies between the faces.
  constexpr float cover(int pixel) const {
    const auto from = static_cast<float>(pixel), to = from + 1;
    const float length = (high < to ? high : to) - (low > from ? low : from);
    return length > 0 ? length : 0;
  }
};

struct Faces {
  bool wrap = false;  // If not, kernels overhang the box, and the rest means nothing.
  FacePair across, along;
  float depth = 2 * FacePair::far_away;  // The period along the line of sight, in pixels.

  // A pixel's sum, given what was drawn on it and what it inherits from the coarser levels of the pyramid. The first
  // was cut at the faces as it was drawn. The second is smooth, and is cut here.
  constexpr double cut(double drawn, double inherited, int column, int row) const {
    const double share = double{across.cover(column)} * along.cover(row);
    return share > 0 ? drawn + share * inherited : 0;
  }
};

}  // namespace hubble
