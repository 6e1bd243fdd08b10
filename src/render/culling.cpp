#include "render/culling.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/vector_int3.hpp>

namespace hubble {
namespace {

// Wraps a box of offsets along this axis and the later ones. One that straddles the period's edge falls in two parts.
bool shows_any_part_from(Box box, int axis, Vec3 period, const std::function<bool(const Box&)>& shows) {
  if (axis == 3) return shows(box);
  if (period[axis] <= 0) return shows_any_part_from(box, axis + 1, period, shows);
  const double half = period[axis] / 2, shift = std::floor(box.low[axis] / period[axis] + 0.5) * period[axis];
  const double high = box.high[axis] - shift;
  box.low[axis] -= shift;
  box.high[axis] = std::min(high, half);
  if (shows_any_part_from(box, axis + 1, period, shows)) return true;
  box.low[axis] = -half;
  box.high[axis] = std::min(high - period[axis], half);
  return high >= half && shows_any_part_from(box, axis + 1, period, shows);
}

}  // namespace

Box offsets_of(const Box& box, Vec3 center, Vec3 period) {
  const Vec3 rounding = 0x1p-20 * (glm::max(glm::abs(box.low), glm::abs(box.high)) + period);
  return {box.low - center - rounding, box.high - center + rounding};
}

bool shows_any_part(const Box& box, Vec3 period, const std::function<bool(const Box&)>& shows) {
  return shows_any_part_from(box, 0, period, shows);
}

Tiles::Tiles(const Box& box, double support, const Box& extent, Vec3 period) : period_(period) {
  for (int axis = 0; axis < 3; ++axis) {
    if (period[axis] <= 0) continue;
    const double slack = support + 0x1p-20 * period[axis];
    first_[axis] = std::ceil((extent.low[axis] - box.high[axis] - slack) / period[axis]);
    const double last = std::floor((extent.high[axis] - box.low[axis] + slack) / period[axis]);
    copies_[axis] = std::max(last - first_[axis] + 1, 0.0);
  }
}

Vec3 Tiles::shift(int copy) const {
  const auto across = static_cast<int>(copies_.x), along = static_cast<int>(copies_.y);
  return (first_ + Vec3(glm::ivec3{copy % across, copy / across % along, copy / across / along})) * period_;
}

std::optional<std::vector<uint32_t>> leaves_in_view(const space::Tree& tree, Vec3 center, Vec3 period, size_t most,
                                                    const std::function<bool(const Box&)>& shows) {
  const auto enters = [&](space::Node node) {
    return shows_any_part(offsets_of(tree.box(node), center, period), period, shows);
  };
  std::vector<uint32_t> leaves;
  const bool has_all = tree.walk(enters, [&](space::Node leaf) {
    leaves.push_back(leaf.first);
    return leaves.size() <= most;
  });
  return has_all ? std::optional(std::move(leaves)) : std::nullopt;
}

}  // namespace hubble
