// Starlight in magnitudes, and three bands of it as one colour picture.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "scene/frame_layer.hpp"
#include "scene/scene.hpp"

namespace hubble {

// For values that are so many L☉/pc² each.
MagnitudeScale scale_of(const Passband& band, double per_square_pc = 1);

// How many of the first layers have a range in mag/arcsec²: the three of a colour picture, one whose map is in
// magnitudes, or none. Any other band is a plain layer.
size_t bands_in_magnitudes(std::span<const Legend> legends);

// The layers of those, from maps of their light in the legends' units. The maps are moved from.
std::vector<FrameLayer> starlight_layers(std::span<Map> maps, std::span<const Legend> legends);
void undo_magnitudes(Map& map, const Legend& legend);  // Makes such a map of one that is in magnitudes.

Range lights_of(Range magnitudes, MagnitudeScale scale);  // Throws a usage error for numbers that are no magnitudes.

// Colours one of the scene's three bands.
void color_as_band(FrameLayer& layer, const Scene& scene, const MapSample& sample);

// "I 19.20, V 20.14, B 20.91 mag/arcsec²".
std::string brightness_at(std::span<const FrameLayer> bands, int column, int row);

}  // namespace hubble
