#include "render/frustum.hpp"

#include <algorithm>
#include <cmath>

#include "core/split.hpp"

namespace hubble {
namespace {

constexpr double nearest_to_eye = 0.99;  // Of the way from the centre.

Interval scaled(Interval range, Interval scale) {
  return {range.low * (range.low < 0 ? scale.high : scale.low), range.high * (range.high > 0 ? scale.high : scale.low)};
}

}  // namespace

Frustum::Frustum(const View& view, Mode mode)
    : per_length_(1 / view.pixel()), z_shift_(view.z_shift * per_length_), is_slice_(mode == Mode::slice) {
  const Quat to_file = glm::conjugate(glm::normalize(view.rotation));
  if (!is_slice_) {
    near_ = view.slab() / 2 * per_length_;
    far_ = -near_;
    eye_ = view.perspective * per_length_;
    if (eye_ > 0) near_ = std::min(near_, nearest_to_eye * eye_);
  }
  for (int row = 0; row < 3; ++row) {
    Vec3 axis{0};
    axis[row] = 1;
    if (to_file * axis != axis) needs_ |= rotation;
    rows_[row] = to_file * axis * per_length_;
    for (int column = 0; column < 3; ++column) camera_.rows[row][column] = static_cast<float>(rows_[row][column]);
    const Split period = split_in_two(view.period[row]);
    camera_.period[row] = period.high;
    camera_.period_low[row] = period.low;
  }
  if (eye_ > 0) needs_ |= perspective;
  camera_.per_length = static_cast<float>(per_length_);
  camera_.z_shift = static_cast<float>(z_shift_);
  camera_.far = static_cast<float>(is_slice_ ? -infinity : far_);
  camera_.near = static_cast<float>(is_slice_ ? infinity : near_);
  camera_.eye = static_cast<float>(eye_);
  camera_.width = view.size.width;
  camera_.height = view.size.height;
}

std::optional<Shadow> Frustum::shadow_of(const Box& box, double support) const {
  const Vec3 middle = box.middle();
  const Vec3 half = 0.5 * box.size() + 0x1p-20 * glm::max(glm::abs(box.low), glm::abs(box.high));  // And rounding.
  const double reach = support * per_length_;
  const auto along = [&](int row, double shift, double beyond) {
    const double at = glm::dot(rows_[row], middle) - shift, extent = glm::dot(glm::abs(rows_[row]), half) + beyond;
    return Interval{at - extent, at + extent};
  };

  const Interval z = along(2, z_shift_, (is_slice_ ? reach : 0) + 0x1p-20 * std::abs(z_shift_));
  if (z.high < far_ || z.low > near_) return std::nullopt;
  Shadow shadow{.is_cut = !is_slice_ && (z.low < far_ || z.high >= near_)};
  if (z.high > z.low) {
    const double seen = is_slice_ ? 2 * reach : std::min(z.high, near_) - std::max(z.low, far_);
    shadow.share = seen / (z.high - z.low);
  }
  if (eye_ > 0) shadow.scale = {eye_ / (eye_ - std::max(z.low, far_)), eye_ / (eye_ - std::min(z.high, near_))};

  shadow.is_inside = true;
  std::array<Interval, 2> pixels;
  for (int axis = 0; axis < 2; ++axis) {
    const double side = axis == 0 ? camera_.width : camera_.height, rounding = 0x1p-20 * side;
    const Interval range = scaled(along(axis, 0, reach), shadow.scale);
    const double low = range.low + side / 2 - rounding, high = range.high + side / 2 + rounding;
    if (!(high >= 0 && low < side)) return std::nullopt;
    shadow.is_inside = shadow.is_inside && low >= 0 && high < side;
    shadow.share *= (std::min(high, side) - std::max(low, 0.0)) / (high - low);
    pixels[axis] = {std::max(low, 0.0), std::min(high + 1, side)};
  }
  shadow.reach = {static_cast<int>(pixels[0].low), static_cast<int>(pixels[1].low), static_cast<int>(pixels[0].high),
                  static_cast<int>(pixels[1].high)};
  return shadow;
}

Box Frustum::extent() const {
  if (std::isinf(far_)) return {Vec3{-infinity}, Vec3{infinity}};
  Box box;
  for (const double z : {far_, near_}) {
    const double half = eye_ > 0 ? 0.5 * (eye_ - z) / eye_ : 0.5;
    for (const double x : {-half * camera_.width, half * camera_.width}) {
      for (const double y : {-half * camera_.height, half * camera_.height}) {
        box.include((x * rows_[0] + y * rows_[1] + (z + z_shift_) * rows_[2]) / per_length_ / per_length_);
      }
    }
  }
  return box;
}

}  // namespace hubble
