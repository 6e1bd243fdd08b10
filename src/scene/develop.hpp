// From merged maps to a frame.
#pragma once

#include <span>
#include <vector>

#include "render/value_map.hpp"
#include "scene/frame.hpp"
#include "scene/scene.hpp"

namespace hubble {

// The maps in the units shown, with their colours. `drawn` is the fraction of the particles in them.
Frame develop(const Scene& scene, std::span<const ValueMap> maps, double drawn);

// The same from maps that are finished and in the units shown, one for each legend.
Frame frame_of_maps(const Scene& scene, const View& view, std::vector<Map> maps);

// Chooses the colours and decorations again. Each layer's range comes from the given sample, or else from its own.
void restyle(Frame& frame, const Scene& scene, std::span<const MapSample> samples = {});

// Warns of the guesses on which the scene's labels rest. Whatever shows or saves those calls it; an array has none.
void warn_of_guessed_labels(const Scene& scene);

}  // namespace hubble
