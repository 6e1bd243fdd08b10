#include "render/mode.hpp"

#include <array>

#define HUBBLE_SCALAR_LANES
#include "render/modes/all-inl.hpp"

namespace hubble {
namespace {

// Whether the back ends have loops that fill these planes.
constexpr bool can_be_drawn(Recipe recipe, bool of_quantity) {
  switch (recipe.rule) {
    case Merge::sum: return recipe.planes == (of_quantity ? 2 : 1);
    case Merge::max: return recipe.planes == 1;
    case Merge::nearest: return recipe.planes == 2;
    case Merge::moments: break;
  }
  return false;
}

template <Mode mode>
constexpr ModeInfo describe() {
  using Definition = scalar::ModeDefinition<mode>;
  using Footprint = typename Definition::Footprint;
  constexpr ModeInfo info{.mode = mode,
                          .name = Definition::name,
                          .reads = Definition::reads,
                          .is_smooth = Footprint::is_smooth,
                          .is_in_plane = Footprint::is_in_plane,
                          .is_weighted = (Definition::reads & HUBBLE_MASS) != 0,
                          .is_column = Definition::is_column,
                          .plain = Definition::plain,
                          .of_quantity = Definition::of_quantity,
                          .pick = Definition::pick};
  constexpr bool is_summed = info.plain.rule == Merge::sum;
  static_assert(info.plain.rule == info.of_quantity.rule, "a mode has one merge rule");
  static_assert(can_be_drawn(info.plain, false) && can_be_drawn(info.of_quantity, true), "no loop fills these planes");
  static_assert(info.is_weighted == is_summed, "sums read the mass, and nothing else does");
  static_assert(((info.reads & HUBBLE_DENSITY) != 0) != is_summed, "the other rules read the density in its place");
  static_assert(((info.reads & HUBBLE_H) != 0) == info.is_smooth, "smooth footprints read h, and points do not");
  static_assert(is_summed || !info.is_smooth, "smooth footprints can only be summed");
  static_assert(info.is_smooth || !info.is_in_plane, "a point never lies exactly in a plane");
  return info;
}

constexpr std::array infos = []<size_t... index>(std::index_sequence<index...>) {
  return std::array{describe<static_cast<Mode>(index)>()...};
}(scalar::ModeIndices());

}  // namespace

std::span<const ModeInfo> modes() { return infos; }

const ModeInfo& info_of(Mode mode) { return infos.at(static_cast<size_t>(mode)); }

}  // namespace hubble
