#include "render/culling.hpp"

#include <algorithm>
#include <cmath>

namespace hubble {
namespace {

// Wraps a box of offsets along this axis and the later ones. One that straddles the period's edge falls in two parts.
bool shows_any_part(Box box, int axis, Vec3 period, const std::function<bool(const Box&)>& shows) {
  if (axis == 3) return shows(box);
  if (period[axis] <= 0) return shows_any_part(box, axis + 1, period, shows);
  const double half = period[axis] / 2, shift = std::floor(box.low[axis] / period[axis] + 0.5) * period[axis];
  const double high = box.high[axis] - shift;
  box.low[axis] -= shift;
  box.high[axis] = std::min(high, half);
  if (shows_any_part(box, axis + 1, period, shows)) return true;
  box.low[axis] = -half;
  box.high[axis] = std::min(high - period[axis], half);
  return high >= half && shows_any_part(box, axis + 1, period, shows);
}

}  // namespace

std::vector<uint32_t> leaves_in_view(const space::Tree& tree, Vec3 center, Vec3 period,
                                     const std::function<bool(const Box&)>& shows) {
  const auto enters = [&](space::Node node) {
    const Box& box = tree.box(node);
    const Vec3 rounding = 0x1p-20 * (glm::max(glm::abs(box.low), glm::abs(box.high)) + period);  // Of kernels' floats.
    return shows_any_part({box.low - center - rounding, box.high - center + rounding}, 0, period, shows);
  };
  std::vector<uint32_t> leaves;
  tree.walk(enters, [&](space::Node leaf) {
    leaves.push_back(leaf.first);
    return true;
  });
  return leaves;
}

}  // namespace hubble
