// Keeps a film's centre on the marked particles.
#pragma once

#include <map>
#include <optional>

#include "viewer/settings.hpp"

namespace hubble {

class Viewer;

// Between outputs their centre of mass moves as smoothly as they do. From output to output it may still jitter, so it
// is moved onto a parabola through the five nearest outputs' centres, but never by more than a tenth of the width.
class Follower {
 public:
  explicit Follower(Viewer& viewer);  // Takes `follow` over from the settings. Without it, it does nothing.

  // Reads the outputs that the smoothing between these positions needs. Before that, aim() does not smooth.
  void survey(double first, double last);

  void aim();  // At the settings' present time. Where the marks are lost, it leaves the centre.

 private:
  std::optional<Vec3> center_now();
  Vec3 correction(size_t output) const;
  std::pair<size_t, size_t> window(size_t output) const;

  Viewer& viewer_;
  bool is_on_;
  std::map<size_t, Vec3> centers_;  // By output.
  std::optional<Moment> moment_;
  std::optional<Vec3> center_;
};

}  // namespace hubble
