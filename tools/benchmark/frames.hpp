// What the suites that time frames share: a loaded snapshot, turning views, and the check of a timed map.
#pragma once

#include <memory>

#include "render/renderer.hpp"
#include "suite.hpp"

namespace hubble::bench {

// Each frame is turned 7 degrees further about the screen's vertical, so that none can reuse the last.
View turned(View view, int frame);

std::string name_of(Mode mode);

// Of two maps of sums, relative to the exact one's total.
struct Distance {
  double l1 = 0;
  double total = 0;
};
Distance distance_of(const Map& map, const Map& exact);

// Requires the accuracy that the manual promises for the mode. Values that were computed, and not copied from a
// particle, count as equal within a relative `rounding`.
void require_accuracy(const Map& map, const Map& exact, Mode mode, double rounding = 0);

class Frames {
 public:
  Frames(const World& world, std::shared_ptr<const Snapshot> snapshot, Backend backend);

  Shard& shard() { return shard_; }
  const Renderer& renderer() const { return renderer_; }

  void draw(const View& view, Mode mode, int frame, const std::vector<std::string>& plugins = {}, uint64_t detail = 0);
  // Checks the last frame against the scalar back end, which the tests hold to brute force.
  void check();
  // The median time of a frame, checked.
  double time(const View& view, Mode mode, int repeats = 9);
  Map map() const { return maps_.at(0).finish(); }
  const Likeness& likeness() const { return maps_.at(0).likeness(); }

 private:
  Shard shard_;
  Renderer renderer_;
  Interaction interaction_;
  std::vector<ValueMap> maps_;
};

// Draws one layer again and again, with a renderer of its own that keeps its memory.
class Rival {
 public:
  Rival(Shard& shard, Backend backend, const View& view, Layer layer)
      : shard_(shard), renderer_(shard.world(), backend), view_(view), layer_(std::move(layer)) {}

  void operator()(int frame) {
    const bool is_turned = !layer_.stack.is_grid();
    renderer_.draw(shard_, {is_turned ? turned(view_, frame) : view_, {layer_}}, maps_);
  }
  Map map() const { return maps_.at(0).finish(); }

 private:
  Shard& shard_;
  Renderer renderer_;
  View view_;
  Layer layer_;
  std::vector<ValueMap> maps_;
};

// The sample galaxy, at the size that has so many gas particles.
std::shared_ptr<const Snapshot> galaxy_with_gas(uint64_t count);

// The vector back end and the GPU, where there is one, each with the words that name it in a row.
std::vector<std::pair<Backend, std::string>> fast_backends();

// For the peers: a folder with one raw file a column, about `center` and in the file's order.
std::string save_columns(const Bench& bench, const Shard& shard, Vec3 center);

// The most memory that this process held while the work ran, in bytes.
double peak_memory_of(const std::function<void()>& work);

}  // namespace hubble::bench
