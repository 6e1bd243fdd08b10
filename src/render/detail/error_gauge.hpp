// Estimates the error of a map of merged particles by measuring it: the map is compared with one in which the children
// of each merged block take its place. That works alike for every mode and statistic. A reading then serves the frames
// that follow, until the view has changed much.
#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "parallel/world.hpp"
#include "render/detail/supply.hpp"
#include "render/value_map.hpp"

namespace hubble {

class ErrorGauge {
 public:
  using DrawProbe = std::function<Supplied(const Probe& probe, ValueMap& map)>;  // Collective.

  // Collective. The L1 error of `map`, which was drawn from what was supplied. It is empty if no reading suits the view
  // and none can be taken now.
  std::optional<double> error_of(const World& world, const LayerRequest& request, const Supplied& supplied,
                                 const ValueMap& map, const DrawProbe& draw);

  void forget() { readings_.clear(); }  // The particles have changed.

 private:
  struct Taken {
    Interaction interaction;  // With only the layer that was measured, and its absorber.
    PointCount of_frame;
    PointCount of_probe;  // The map whose error this is, which may be a smaller one.
    double error = 0;

    bool serves(const LayerRequest& request, const PointCount& tally, double leeway) const;
    double error_for(const PointCount& tally) const;
  };

  static Taken take(const World& world, const LayerRequest& request, const Supplied& supplied, const ValueMap& map,
                    const DrawProbe& draw);

  std::deque<Taken> readings_;  // The newest comes first.
};

}  // namespace hubble
