#include "render/frustum.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "render/camera/in_doubles.hpp"

namespace hubble {
namespace {

// A plane is seen with parallel rays, and kernels reach it from any depth.
View of_plane(View view) {
  view.perspective = 0;
  return view.without_slab();
}

bool is_turned(const Camera& camera) {
  for (int row = 0; row < 3; ++row) {
    Vec3 unturned{0};
    unturned[row] = camera.per_length;
    if (row_of(camera, row) != unturned) return true;
  }
  return false;
}

Rectangle rectangle_of(const std::array<Interval, 2>& sides) {
  return {static_cast<int>(sides[0].low), static_cast<int>(sides[1].low), static_cast<int>(sides[0].high),
          static_cast<int>(sides[1].high)};
}

}  // namespace

Frustum::Frustum(const View& view, bool is_in_plane)
    : camera_((is_in_plane ? of_plane(view) : view).camera()),
      depths_(is_in_plane ? Interval{0, 0} : Interval{camera_.far, camera_.near}),
      is_in_plane_(is_in_plane) {
  if (is_turned(camera_)) needs_ |= rotation;
  if (camera_.eye > 0) needs_ |= perspective;
}

std::optional<Shadow> Frustum::shadow_of(const Box& box, double support) const {
  const Vec3 half = 0.5 * box.size() + 0x1p-20 * glm::max(glm::abs(box.low), glm::abs(box.high));  // And rounding.
  const double reach = support * camera_.per_length;
  const Vec3 beyond{reach, reach, (is_in_plane_ ? reach : 0) + 0x1p-20 * std::abs(camera_.z_shift)};
  const Vec3 middle = to_screen(camera_, box.middle()), extent = reach_on_screen(camera_, half) + beyond;
  const Vec3 low = middle - extent, high = middle + extent;

  if (high.z < depths_.low || low.z > depths_.high) return std::nullopt;
  Shadow shadow{.is_cut = !is_in_plane_ && (low.z < depths_.low || high.z >= depths_.high)};
  const Interval seen{std::max(low.z, depths_.low), std::min(high.z, depths_.high)};
  if (high.z > low.z) shadow.share = (is_in_plane_ ? 2 * reach : seen.high - seen.low) / (high.z - low.z);
  shadow.depths = {low.z, high.z};
  shadow.scale = {magnification(camera_, seen.low), magnification(camera_, seen.high)};

  // The box's far and near faces bound its image between them.
  const auto [far_scale, near_scale] = shadow.scale;
  const Vec3 first = glm::min(to_picture(camera_, low, far_scale), to_picture(camera_, low, near_scale));
  const Vec3 last = glm::max(to_picture(camera_, high, far_scale), to_picture(camera_, high, near_scale));
  shadow.is_inside = true;
  std::array<Interval, 2> pixels, centers;
  for (int axis = 0; axis < 2; ++axis) {
    const double side = axis == 0 ? camera_.width : camera_.height, rounding = 0x1p-20 * side;
    const double from = first[axis] - rounding, to = last[axis] + rounding;
    if (!(to >= 0 && from < side)) return std::nullopt;
    shadow.is_inside = shadow.is_inside && from >= 0 && to < side;
    shadow.share *= (std::min(to, side) - std::max(from, 0.0)) / (to - from);
    pixels[axis] = {std::max(from, 0.0), std::min(to + 1, side)};
    centers[axis] = {std::clamp(from + reach * far_scale, 0.0, side),
                     std::clamp(to + 1 - reach * far_scale, 0.0, side)};
  }
  shadow.reach = rectangle_of(pixels);
  shadow.centers = rectangle_of(centers);
  return shadow;
}

Box Frustum::extent() const {
  if (std::isinf(depths_.low)) return {Vec3{-infinity}, Vec3{infinity}};
  Box box;
  for (const double z : {depths_.low, depths_.high}) {
    for (const int x : {0, camera_.width}) {
      for (const int y : {0, camera_.height}) box.include(from_screen(camera_, from_picture(camera_, {x, y, z})));
    }
  }
  return box;
}

}  // namespace hubble
