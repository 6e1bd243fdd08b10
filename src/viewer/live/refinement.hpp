// Draws a scene in portions: first what fits in a moving frame's time, then the rest, in pieces short enough for input
// to come between them.
#pragma once

#include <array>

#include "viewer/scene.hpp"

namespace hubble {

class Refinement {
 public:
  explicit Refinement(Viewer& viewer) : viewer_(viewer) {}

  // The first frame of a scene whose particles are loaded. If only the style changed, it keeps the maps.
  Frame start(const Scene& scene, bool is_moving);
  bool is_done() const { return drawn_ >= scene_.interaction.portion.to; }
  Frame advance();
  void forget();  // After an error, or when another frame took its place.

  Backend backend() const { return backend_; }

 private:
  Frame draw_up_to(double fraction);
  void measure_overhead();

  Viewer& viewer_;
  Scene scene_;
  Bytes drawn_from_;  // All that the maps depend on.
  std::vector<ValueMap> maps_;
  Frame frame_;
  double drawn_ = 1;
  double step_ = 1;
  double last_ms_ = 0;
  Backend backend_ = Backend::automatic;

  Bytes overhead_for_;
  double overhead_ms_ = 0;                    // Of a frame with no particles.
  std::array<double, 2> moving_particles_{};  // That fit in a moving frame, in the point and the smooth modes.
};

}  // namespace hubble
