#include "live/range_keeper.hpp"

#include "scene/starlight.hpp"

namespace hubble {
namespace {

std::string meaning_of(const Scene& scene) {
  const Legend& legend = scene.legends[0];
  if (bands_in_magnitudes(scene.legends) > 0) return magnitude_label;
  return legend.particles + "\n" + legend.name + "\n" + fmt::format("{}", static_cast<int>(scene.style.units));
}

}  // namespace

void RangeKeeper::shown(const Scene& scene, const Frame& frame, double position) {
  if (meaning_ != meaning_of(scene) || scene.style.range) automatic_.reset();
  meaning_ = meaning_of(scene);
  asked_ = scene.style.range;
  position_ = position;
  if (!asked_ && has_one_range(frame) && (frame.exact || !automatic_)) automatic_ = frame.layers[0].range();
  for (const FrameLayer& layer : frame.layers) {
    if (layer.coloring.shades && layer.automatic_range) shade_ = layer.range();
  }
  was_shaded_ = frame.layers.size() > 1 && frame.layers[1].coloring.shades;
}

void RangeKeeper::adjust(const Scene& next, Settings& settings) const {
  std::optional<Range>& shade = settings.style.shade_range;
  if (meaning_of(next) != meaning_ || !settings.style.shade) {
    if (shade == shade_) shade.reset();
  } else if (settings.position != position_ && was_shaded_ && !shade) {
    shade = shade_;
  }

  std::optional<Range>& range = settings.style.range;
  if (meaning_.empty() || range != asked_) return;
  if (meaning_of(next) != meaning_) {
    range.reset();
  } else if (settings.position != position_ && !range) {
    range = automatic_;
  }
}

}  // namespace hubble
