// Light and dust for the tests of absorption.
#pragma once

#include <array>
#include <cmath>

#include "dataset/samples/galaxy.hpp"
#include "studio.hpp"

namespace hubble::test {

// The light is stars, and the dust is gas whose masses are cross-sections.
inline std::shared_ptr<const Snapshot> plant_dusty(const Bodies& light, const Bodies& dust) {
  return plant({part_of(dust, Family::gas), part_of(light, Family::star)});
}

// It has the planes of a large picture, which are the fewest that Hubble chooses.
inline Interaction through_dust(const View& view, double opacity = 1) {
  return {.view = view,
          .layers = {{.selection = {.families = {Family::star}}, .mode = Mode::project, .opacity = opacity},
                     {.selection = {.families = {Family::gas}}, .mode = Mode::project, .absorbs = true}},
          .depth_planes = 48};
}

// The sample galaxy, with young stars much the brighter, and the dust of the Milky Way in its cold gas.
struct DustyGalaxy {
  explicit DustyGalaxy(uint64_t count) {
    const std::shared_ptr<const Snapshot> galaxy = galaxy_sample(count, 0);
    const Bodies all = bodies_of(*galaxy);
    const auto column = [&](size_t part, const char* name) {
      Values values(galaxy->info().parts.at(part).count);
      galaxy->read(part, 0, values.size(), std::array{Destination{name, values.data()}});
      return values;
    };
    const Values temperature = column(0, "temperature"), metals = column(0, "metals"), age = column(2, "age");
    constexpr double square_kpc_a_solar_mass = 3e-6;  // Of metals.
    for (size_t i = 0; i < metals.size(); ++i) {
      if (temperature[i] < 3e4) dust.emplace_back(all[i]).mass *= metals[i] * square_kpc_a_solar_mass;
    }
    for (size_t i = 0; i < age.size(); ++i)
      light.emplace_back(all[all.size() - age.size() + i]).mass *= std::pow(age[i] + 0.01, -0.8);
  }

  Bodies light, dust;
};

}  // namespace hubble::test
