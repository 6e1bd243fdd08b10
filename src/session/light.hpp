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

// Both belong to the picture beside a phase diagram, and not to the diagram.
bool has_light(const Settings& settings);
bool has_absorber(const Settings& settings);  // By absorb or by dust.

bool names_magnitudes(std::string_view unit);      // Whether it is mag/arcsec^2, in any of its spellings.
Conversion unit_of_magnitudes(double factor = 1);  // The factor leads to L☉/pc².
// Throws unless a unit counts Suns, as a band's light must: the Sun's light in one band is not L☉'s 3.8e33 erg/s.
void require_solar_luminosities(std::string_view unit);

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

void warn_of_idle_light(const Settings& settings);

// For a live view that has got other families: switches off the light or the absorber if they do not suit, and says so.
void drop_lacking_light(const Facts& facts, Settings& settings);
void switch_off_light(Settings& settings);  // With the unit and the range that suit only light.

}  // namespace hubble
