// Where maps take long to cross the network, a moving frame is drawn with larger pixels, and enlarged on the master.
// Its *coarseness* is the side of those pixels, in the picture's.
#pragma once

#include <array>

#include "scene/frame.hpp"
#include "scene/scene.hpp"

namespace hubble {

bool can_coarsen(const Interaction& wanted, int coarseness);  // The picture must stay wide enough to be told.

// Learns from each frame how fast the ranks' maps travel.
class LinkPace {
 public:
  void record(const Interaction& drawn, double travel_ms);
  int coarseness_for(const Interaction& wanted) const;

 private:
  std::array<double, 2> ms_a_value_{};  // In the last two frames. The quicker one counts, so a hitch changes nothing.
};

// The same view with larger pixels, whose values travel in 16 bits. It reaches a little beyond the picture where the
// coarseness does not divide its sides.
Scene coarsened(Scene scene, int coarseness);

// From a frame of coarsened(scene, coarseness) to one of the scene itself, which is not exact.
Frame enlarged(Frame frame, const Scene& scene, int coarseness);

}  // namespace hubble
