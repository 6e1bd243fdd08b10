#include "scene/frame_layer.hpp"

#include <algorithm>
#include <cmath>

#include "core/local_context.hpp"

namespace hubble {
namespace {

std::string title_of(const FrameLayer& layer) {
  return layer.particles.empty() ? layer.name : layer.particles + " " + layer.name;
}

}  // namespace

Conversion FrameLayer::bar_unit() const {
  const Hush hush;  // Front ends ask for this too, and any guess was warned of when the map was drawn.
  const Stretch& stretch = coloring.stretch;
  const Conversion readable = wording.unit_for(std::max(std::abs(stretch.value(0)), std::abs(stretch.value(1))));
  return std::isnormal(readable.factor) ? readable : Conversion{1, unit};
}

ColorBar FrameLayer::bar() const {
  if (magnitudes) return {coloring, key.empty() ? with_unit(title_of(*this), magnitude_label) : key, 1, magnitudes};
  const Conversion readable = bar_unit();
  return {coloring, with_unit(title_of(*this), readable.label), readable.factor};
}

Histogram FrameLayer::histogram(int bins) const {
  return hubble::histogram(sample, magnitudes ? Scale::log : coloring.stretch.scale, bins);
}

}  // namespace hubble
