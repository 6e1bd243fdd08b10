// A drawn frame, with all that is needed to show it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "image/contours.hpp"
#include "image/decorations.hpp"
#include "image/figure.hpp"
#include "render/likeness.hpp"
#include "render/view.hpp"
#include "scene/cursor.hpp"
#include "scene/frame_layer.hpp"

namespace hubble {

struct Frame {
  uint64_t serial = 0;  // Counts a live view's frames, from 1.
  View view;
  std::vector<FrameLayer> layers;  // At least one.
  // The maps of contours and arrows, in the file's units, at the indices of their layers. It is null without them.
  std::shared_ptr<const std::vector<WeightedMap>> overlay_maps;
  Canvas canvas;
  Decorations decorations;                             // With the box's edges as outlines, if they are shown.
  std::optional<Box> box;                              // The same edges, in the file's coordinates.
  std::shared_ptr<const std::vector<Sphere>> spheres;  // In the file's coordinates; null for none.
  std::vector<QuantityAxis> axes;  // Those of a phase diagram, which stand outside the map with the colour bars.
  Color page = white;              // Behind those axes.
  bool exact = true;               // Otherwise merged, a subset, or `los` while h is computed.
  double drawn = 1;                // The fraction of the particles that is in the maps.
  Likeness likeness;               // Of all layers together.
  double refined = 0;              // How much of the exact picture is ready behind a merged one.
  double draw_ms = 0;              // From the broadcast to the merged maps.
};

bool is_mixed(const Frame& frame);       // It has three bands, or a shade.
bool has_one_range(const Frame& frame);  // Layers of families each have their own.
// Gives the style the ranges that the frame has, as far as a style can hold them.
void hold_ranges(Style& style, const Frame& frame);

// For a status bar: "merged, error 1.2%, refining 40%". It is empty for a frame with no merged particles.
std::string merging_text(const Frame& frame);

void color_maps(const Frame& frame, Picture& picture);
// The same with the spheres.
void paint_maps(const Frame& frame, Picture& picture);
// The same with the decorations: what a PNG file holds.
Picture paint(const Frame& frame);
Drawing page_of(const Frame& frame);                 // The same for a PDF file.
Figure figure_of(const Frame& frame, Picture maps);  // Of a frame that has axes, around a picture of its maps.

// "surface density 1.2×10⁷ M☉/kpc² at 1.5, -2.25, 0". Empty outside the picture.
std::string reading_at(const Frame& frame, Cursor cursor);

}  // namespace hubble
