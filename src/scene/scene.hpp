// All that one picture depends on besides the particles: what the ranks draw, and what their maps mean.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hubble/map.hpp"
#include "image/figure.hpp"
#include "render/interaction.hpp"
#include "scene/style.hpp"

namespace hubble {

// A band of starlight, whose luminosities are in the Sun's.
struct Passband {
  std::string name;
  double solar_magnitude = 0;  // Absolute, in the Vega system.
  double wavelength = 0;       // In micrometres.
  double zero_flux = 0;        // Of magnitude 0, in janskys.
  double per_square_pc = 1;    // From the values of its map to solar luminosities in a square parsec.
  double white = 1;            // Light is shown white where three bands have solar luminosities in these proportions.
};

// What a layer's pixels mean, and how they are coloured unless the style says otherwise.
struct Legend {
  std::string particles;
  std::string name;
  Dimension dimension;  // That of a plugin's values is unknown.
  Conversion unit;
  std::string colormap;          // Set for a layer that has colours of its own.
  std::optional<Passband> band;  // Set for starlight. Three such layers are the red, green and blue of one picture.
  bool is_signed = false;
  bool has_named_unit = false;  // The user chose `unit`, so labels keep to it.
  bool is_highlight = false;
  bool is_absent = false;  // The file has none of its families, which is warned of when they are loaded.
  // The map of a band is in mag/arcsec². The factor of `unit` and the band's `per_square_pc` still apply to its light.
  bool in_magnitudes = false;
  bool shades = false;  // It is the column that darkens the layer before it.
};

// The stretch of a cube's quantity that is drawn.
struct CubeAxis {
  std::string name;
  Dimension dimension;
  Conversion unit;
  double low = 0;  // In the units shown.
  double high = 0;
};

// An axis of a phase diagram.
struct DiagramAxis {
  MapAxis values;  // In the units shown.
  Dimension dimension;
  QuantityAxis drawn;
};

// Contours or arrows. Their layers follow those that have legends, and are not coloured.
struct OverlayLayers {
  Legend legend;
  size_t first = 0;              // Among the interaction's layers.
  std::vector<Vec3> directions;  // Arrows have a layer for each component, which points this way on the screen.
};

struct HaloCatalog;

struct Scene {
  Interaction interaction;      // Its portion is all the particles, or those that `quick` asks for.
  std::vector<Legend> legends;  // One for each layer that is coloured.
  std::optional<OverlayLayers> contours, arrows;
  Style style;
  Units units;
  Conversion length;       // For the maps' extent.
  Conversion axes_length;  // For the scale bar and the axes, where it has to be easy to read.
  // The width, in the units shown, that the unit of a colour bar should suit. It is the view's, but a film holds it.
  double labelled_width = 0;
  std::string caption;
  std::optional<Box> box;
  std::shared_ptr<const HaloCatalog> halos;  // Those of the time shown; null for none.
  std::optional<CubeAxis> cube;
  std::vector<DiagramAxis> axes;  // Two for a phase diagram, and else none.

  bool is_whole() const { return interaction.portion.to >= 1 && interaction.detail.count == 0; }
};

}  // namespace hubble
