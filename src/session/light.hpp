// Starlight, and what dims a map: the options light, dust and absorb as layers and legends.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dataset/vocabulary.hpp"
#include "scene/scene.hpp"
#include "session/facts.hpp"
#include "session/settings.hpp"

namespace hubble {

ResolvedQuantity luminosity_of(std::string_view band, const Settings& settings, const Facts& facts);
Passband passband_named(std::string_view name);
std::string name_of_light(std::span<const std::string> bands);  // "I, V, B surface brightness".

Layer absorbing_layer(const Settings& settings, const Facts& facts);  // For settings that have an absorber.

// Throws if the settings ask for light or an absorber that the file or the other settings rule out.
void check_light(const Settings& settings, const Facts& facts);

// A layer and a legend for each band. `shown` is the layer of the stars on show.
void add_bands(Scene& scene, const Layer& shown, const Settings& settings, const Facts& facts);
// If something absorbs, this adds it as the last layer, and dims those that have legends, except for the marks.
void add_absorber(Scene& scene, const Settings& settings, const Facts& facts);

bool hides_families(const Settings& settings);  // Whether the light leaves some of the chosen families out.
void warn_of_idle_light(const Settings& settings);
void switch_off_light(Settings& settings);  // With the unit and the range that suit only light.

}  // namespace hubble
