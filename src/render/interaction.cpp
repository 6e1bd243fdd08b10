#include "render/interaction.hpp"

#include <algorithm>

namespace hubble {

// Each plane costs a map, so a small picture can afford more of them.
int Interaction::count_planes() const {
  constexpr size_t fewest = 48, pixels_of_all = 48 << 20;
  constexpr int hasty = 4;
  const size_t afforded = std::clamp<size_t>(pixels_of_all / view.size.area(), fewest, DepthPlanes::most);
  const int count = depth_planes > 0 ? depth_planes : static_cast<int>(afforded);
  return is_hasty ? std::min(count, hasty) : count;
}

plugin::Pipeline plugins_of(const Interaction& interaction) {
  const View& view = interaction.view;
  return {interaction.plugins, {view.center, view.period, view.rotation, view.width, interaction.rest_velocity}};
}

}  // namespace hubble
