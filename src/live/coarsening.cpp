#include "live/coarsening.hpp"

#include <algorithm>
#include <utility>

#include "core/threads.hpp"
#include "scene/develop.hpp"

namespace hubble {
namespace {

constexpr double bearable_ms = 20;  // Maps that travel for longer make a frame coarse,
constexpr double coarse_ms = 12;    // and so much so that they take at most this long.
constexpr int narrowest = 240;      // Pixels.

double values_sent(const Interaction& interaction) {
  const size_t planes = interaction.absorbs() ? interaction.count_planes() : 1;
  const auto values = static_cast<double>(interaction.view.size.area() * interaction.layers.size() * planes);
  return interaction.tree.fast ? values / 2 : values;
}

Interaction coarsened(Interaction interaction, int coarseness) {
  View& view = interaction.view;
  const double pixel = view.pixel() * coarseness;
  view.size = {(view.size.width + coarseness - 1) / coarseness, (view.size.height + coarseness - 1) / coarseness};
  view.width = pixel * view.size.width;
  interaction.tree.fast = true;
  return interaction;
}

// Each pixel takes the value of the large one that its middle lies in. The two maps have the same centre.
struct Enlargement {
  Size from;
  Size to;
  int coarseness = 1;

  template <class T>
  void apply(std::vector<T>& values) const {
    if (values.empty()) return;
    const int left = (from.width * coarseness - to.width) / 2, bottom = (from.height * coarseness - to.height) / 2;
    std::vector<int> columns(to.width);
    for (int column = 0; column < to.width; ++column) columns[column] = (column + left) / coarseness;
    std::vector<T> large(to.area());
    parallel_ranges(to.height, 64, [&](size_t begin, size_t end, int) {
      for (size_t row = begin; row < end; ++row) {
        const T* line = &values[(row + bottom) / coarseness * from.width];
        std::ranges::transform(columns, &large[row * to.width], [line](int column) { return line[column]; });
      }
    });
    values = std::move(large);
  }

  void apply(Map& map) const {
    apply(map.values);
    apply(map.doubles);
    if (!map.values.empty()) map.size = to;
  }

  void apply(std::shared_ptr<const Map>& shared) const {
    if (!shared) return;
    Map map = *shared;
    apply(map);
    shared = std::make_shared<const Map>(std::move(map));
  }
};

}  // namespace

bool can_coarsen(const Interaction& wanted, int coarseness) { return wanted.view.size.width / coarseness >= narrowest; }

void LinkPace::record(const Interaction& drawn, double travel_ms) {
  ms_a_value_ = {ms_a_value_[1], travel_ms / values_sent(drawn)};
}

int LinkPace::coarseness_for(const Interaction& wanted) const {
  const double ms_a_value = std::ranges::min(ms_a_value_);
  if (ms_a_value * values_sent(wanted) <= bearable_ms) return 1;
  int coarseness = 1;
  while (can_coarsen(wanted, coarseness + 1)) {
    if (ms_a_value * values_sent(coarsened(wanted, ++coarseness)) <= coarse_ms) break;
  }
  return coarseness;
}

Scene coarsened(Scene scene, int coarseness) {
  scene.interaction = coarsened(std::move(scene.interaction), coarseness);
  scene.style.bare = true;  // enlarged() decorates it.
  return scene;
}

Frame enlarged(Frame frame, const Scene& scene, int coarseness) {
  const Enlargement enlargement{frame.view.size, scene.interaction.view.size, coarseness};
  for (FrameLayer& layer : frame.layers) {
    enlargement.apply(layer.map);
    enlargement.apply(layer.light);
  }
  if (frame.overlay_maps) {
    std::vector<WeightedMap> overlays = *frame.overlay_maps;
    for (WeightedMap& overlay : overlays) {
      enlargement.apply(overlay.map);
      enlargement.apply(overlay.weights);
    }
    frame.overlay_maps = std::make_shared<const std::vector<WeightedMap>>(std::move(overlays));
  }
  frame.view = scene.interaction.view;
  frame.exact = false;
  restyle(frame, scene);
  return frame;
}

}  // namespace hubble
