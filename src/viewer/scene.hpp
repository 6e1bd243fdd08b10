// From the settings to what the ranks draw, and from their maps to a frame.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "plugin/pipeline.hpp"
#include "viewer/frame.hpp"
#include "viewer/settings.hpp"

namespace hubble {

class Viewer;

// What a layer's pixels mean, and how they are coloured unless the style says otherwise.
struct Legend {
  std::string particles;
  std::string name;
  Conversion unit;
  std::string colormap;  // Set for a layer that has colours of its own.
  bool is_signed = false;
  bool is_highlight = false;
};

struct Scene {
  Interaction interaction;      // Its portion is all the particles, or those that `quick` asks for.
  std::vector<Legend> legends;  // One a layer.
  Style style;
  Conversion length;  // For the scale bar and the axes.
  std::string caption;
  std::optional<Box> box;

  bool is_whole() const { return interaction.portion.to >= 1; }
};

plugin::Pipeline pipeline_of(const Interaction& interaction);

// Throws if the header shows that the settings cannot be drawn together.
void check_drawable(Viewer& viewer);

Scene compose(Viewer& viewer);
// The same, once its particles are loaded: that can change the period and the centre that follows the marks.
Scene compose_loaded(Viewer& viewer);

// The maps in the units shown, with their colours. `drawn` is the fraction of the particles in them.
Frame develop(const Scene& scene, std::span<const ValueMap> maps, double drawn);

// Chooses the colours and decorations again. Each layer's range comes from the given sample, or else from its own.
void restyle(Frame& frame, const Scene& scene, std::span<const MapSample> samples = {});

}  // namespace hubble
