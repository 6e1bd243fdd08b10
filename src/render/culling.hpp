#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/geometry.hpp"
#include "space/tree.hpp"

namespace hubble {

// A box's offsets from the centre, with room for the rounding of the kernels' floats.
Box offsets_of(const Box& box, Vec3 center, Vec3 period);

// Wraps a box of offsets into the period about the centre. One that straddles the period's edge falls in several parts.
// Returns whether `shows` says yes to any of them, and asks no further once it has.
bool shows_any_part(const Box& box, Vec3 period, const std::function<bool(const Box&)>& shows);

// The periodic copies of a box that come within `support` of an extent.
class Tiles {
 public:
  static constexpr double most = 1e5;  // That anyone should go through.

  Tiles(const Box& box, double support, const Box& extent, Vec3 period);

  double count() const { return copies_.x * copies_.y * copies_.z; }
  Vec3 shift(int copy) const;

 private:
  Vec3 first_{0}, copies_{1}, period_;
};

// The leaves of a tree that a view may show, in their order. `shows` says that of a box of offsets from the centre,
// within the period about it. Whole branches are passed over, so a zoom is planned in a time that hardly grows with the
// number of cells. It gives up, and returns nothing, once it has found more than `most`.
std::optional<std::vector<uint32_t>> leaves_in_view(const space::Tree& tree, Vec3 center, Vec3 period, size_t most,
                                                    const std::function<bool(const Box&)>& shows);

}  // namespace hubble
