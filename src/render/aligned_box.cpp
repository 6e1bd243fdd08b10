#include "render/aligned_box.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace hubble {
namespace {

constexpr double rounding = 1e-6;  // Of angles in radians, and of lengths that a file kept in single precision.

// The file's axis that is this axis of the screen, if there is one.
std::optional<int> axis_along(const Camera& camera, int row) {
  const auto is_nil = [&](int axis) { return std::abs(camera.rows[row][axis % 3]) <= rounding * camera.per_length; };
  for (int axis = 0; axis < 3; ++axis) {
    if (is_nil(axis + 1) && is_nil(axis + 2)) return axis;
  }
  return std::nullopt;
}

// The period is in pixels, and the box lies about the middle of the picture's side.
FacePair faces_along(double period, int side) {
  constexpr double thinnest = 0.01;  // The floats of the picture cannot tell the faces of a thinner box apart.
  FacePair pair;
  if (period >= thinnest && period < FacePair::far_away) {
    // A face that is within rounding of a pixel's edge lies on it. Else a mean would light a whole pixel for a sliver.
    const double low = (side - period) / 2, edge = std::round(low);
    const double snapped = std::abs(low - edge) <= rounding * period ? edge : low;
    pair = {.low = static_cast<float>(snapped), .high = static_cast<float>(side - snapped)};
  }
  pair.seen_low = std::max(pair.low, 0.F);
  pair.seen_high = std::min(pair.high, static_cast<float>(side));
  return pair;
}

}  // namespace

std::optional<AlignedBox> AlignedBox::seen_in(const View& view, const Camera& camera) {
  if (!is_periodic(view.period) || view.tiled() || camera.eye > 0) return std::nullopt;
  std::array<int, 3> axes{};
  for (int row = 0; row < 3; ++row) {
    const std::optional<int> axis = axis_along(camera, row);
    if (!axis) return std::nullopt;
    axes[row] = *axis;
  }
  const auto period = [&](int row) { return view.period[axes[row]] * camera.per_length; };
  AlignedBox box;
  box.faces_ = {
      .wrap = true, .across = faces_along(period(0), camera.width), .along = faces_along(period(1), camera.height)};
  if (period(2) > 0 && period(2) < FacePair::far_away) box.faces_.depth = static_cast<float>(period(2));
  box.sight_axis_ = axes[2];
  box.sight_period_ = view.period[axes[2]];
  box.plane_ = camera.rows[2][axes[2]] > 0 ? view.z_shift : -view.z_shift;
  return box;
}

bool AlignedBox::holds_plane() const {
  return sight_period_ <= 0 || std::abs(plane_) <= (0.5 + rounding) * sight_period_;
}

Box AlignedBox::nearest_to_plane(const Box& box) const {
  if (sight_period_ <= 0) return box;
  Vec3 shift{0};
  shift[sight_axis_] = sight_period_ * std::round((plane_ - box.middle()[sight_axis_]) / sight_period_);
  return {box.low + shift, box.high + shift};
}

}  // namespace hubble
