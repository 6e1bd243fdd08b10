// From the maps of a frame's further layers to its contours and arrows, which its circles join.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "render/value_map.hpp"
#include "scene/frame.hpp"
#include "scene/scene.hpp"

namespace hubble {

// For Frame::overlay_maps. `drawn` is the fraction of the particles in the maps.
std::shared_ptr<const std::vector<WeightedMap>> finish_overlay_maps(const Scene& scene, std::span<const ValueMap> maps,
                                                                    double drawn);

Overlays overlays_of(const Frame& frame, const Scene& scene);  // The frame's colours must have been chosen.

// Fixes what the style leaves open at what these came to, so that the frames of a film or a figure can be compared.
void hold(OverlayStyle& style, const Overlays& overlays);

}  // namespace hubble
