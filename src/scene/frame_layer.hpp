// One map of a frame, with its colours and its words.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "image/color_bar.hpp"
#include "image/range.hpp"
#include "scene/scene.hpp"
#include "scene/wording.hpp"

namespace hubble {

struct FrameLayer {
  std::shared_ptr<const Map> map;  // In the units shown. Frames that differ only in their colours share it.
  MapSample sample;                // Of the values that the coloring's stretch takes.
  Coloring coloring;
  bool automatic_range = true;
  bool symmetric = false;  // The automatic range is symmetric about 0.
  std::string particles;   // "gas", or empty for all.
  std::string name;        // "surface density".
  std::string unit;        // Of the map and the range: "10¹⁰ M☉/kpc²", or empty.
  Wording wording;
  // Three bands, and one in magnitudes, have the rest. Their stretch takes L☉/pc², and their range is told in
  // mag/arcsec². The three share the sample, the stretch and the scale of the green one. See scene/starlight.hpp.
  std::optional<MagnitudeScale> magnitudes;
  std::shared_ptr<const Map> light;  // In L☉/pc². It is null where the map itself can be coloured.
  std::optional<Passband> band;
  std::string key;  // What the bar of three bands is called.

  const std::shared_ptr<const Map>& colored() const { return light ? light : map; }
  // From a value, and from a range, of the stretch to the numbers that `range` takes.
  double shown_value(double value) const { return magnitudes ? magnitudes->magnitude(value) : value; }
  Range shown_range(Range range) const { return magnitudes ? magnitudes->magnitudes(range) : range; }
  Range range() const { return shown_range(coloring.stretch.range); }

  Conversion bar_unit() const;  // One that reads well. Its factor applies to the map's values.
  ColorBar bar() const;
  Histogram histogram(int bins = 96) const;  // Of the sample. Magnitudes are evenly spaced in it.
};

}  // namespace hubble
