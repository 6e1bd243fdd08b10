// Where the renderer gets a layer's particles: from memory, or from a file that is read as the view needs it.
//
// For an exact frame a supply gives all that is in view. For a frame with a Detail it gives about so many particles
// that stand for them: merged ones (levels/block.hpp), or a random subset where those cannot serve.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "render/batch.hpp"
#include "render/likeness.hpp"

namespace hubble {

class ErrorGauge;
class ViewCensus;

// Asks for a map that only serves to measure an error, of a layer that has just been supplied. It waits for its blocks.
struct Probe {
  double budget = 0;      // It takes the place of the layer's share of the Detail.
  bool is_finer = false;  // The children of each chosen block are drawn in its place.
};

struct LayerRequest {
  const Interaction& interaction;
  const Layer& layer;
  const Reading& reading;
  const plugin::Pipeline& plugins;
  Observer observer;
  std::optional<Probe> probe;
};

// Particles that are drawn together. The maps of a layer's turns are merged.
struct LayerTurn {
  std::vector<Batch> batches;  // In the file's units.
  Portion portion;
  double share = 1;  // Its part of what the layer has in view.
  // Several turns get the same kernels if all are first given with `only_counts`, which adds them to this census.
  ViewCensus* census = nullptr;
  bool only_counts = false;
};

using DrawTurn = std::function<void(const LayerTurn&)>;  // Collective.

// What the blocks of a map hold, on all ranks and with their copies.
struct PointCount {
  double points = 0;
  double particles = 0;  // That the points stand for.
};

struct Supplied {
  Likeness likeness;  // Merged particles leave its error to the gauge.
  PointCount tally;
  double budget = 0;
  ErrorGauge* gauge = nullptr;  // It has the readings for these particles. Without one, the error stays unknown.
  bool can_probe = true;        // Not while the blocks for that would be slow to come.
};

// Shares a frame's Detail among its layers. Each may take an even share of what those before it have left.
class Budgets {
 public:
  // The layer has so many particles, and needs no more than that.
  double of(const LayerRequest& request, double particles) {
    const auto found = given_.find(&request.layer);
    if (found != given_.end()) return found->second;
    const Interaction& interaction = request.interaction;
    const double budget = (static_cast<double>(interaction.detail.count) - spent_) /
                          static_cast<double>(interaction.layers.size() - given_.size());
    spent_ += interaction.view.tiled() ? budget : std::min(particles, budget);
    return given_[&request.layer] = budget;
  }

 private:
  std::map<const Layer*, double> given_;
  double spent_ = 0;
};

class LayerSupply {
 public:
  virtual ~LayerSupply() = default;

  virtual bool knows_h(const Selection& selection) const = 0;  // See Particles.
  virtual void begin_frame(const Interaction& interaction) = 0;
  // Collective. Draws one turn or more, as many on each rank, and fails on all ranks together. A frame may ask for its
  // layers in any order, and for each several times.
  virtual Supplied supply(const LayerRequest& request, const DrawTurn& draw) = 0;
};

}  // namespace hubble
