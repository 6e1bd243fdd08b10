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
}

void RangeKeeper::adjust(const Scene& next, Settings& settings) const {
  std::optional<Range>& range = settings.style.range;
  if (meaning_.empty() || range != asked_) return;
  if (meaning_of(next) != meaning_) {
    range.reset();
  } else if (settings.position != position_ && !range) {
    range = automatic_;
  }
}

}  // namespace hubble
