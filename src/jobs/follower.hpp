// Keeps a film's centre on the marked particles, or on a halo's core.
#pragma once

#include <map>
#include <optional>

#include "jobs/master.hpp"

namespace hubble {

// Between outputs their centre of mass moves as smoothly as they do. From output to output it may still jitter, so it
// is moved onto a parabola through the five nearest outputs' centres, but never by more than a tenth of the width.
class Follower {
 public:
  Follower(const Master& master, bool is_on) : master_(master), is_on_(is_on) {}  // While off, it does nothing.

  // Reads the outputs that the smoothing between these positions needs. Before that, aim() does not smooth.
  void survey(Settings settings, double first, double last);

  void aim(Settings& settings);  // At their time. Where the marks are lost, it leaves the centre.

 private:
  std::optional<Vec3> center_at(const Settings& settings);
  Vec3 correction(size_t output, const Facts& facts) const;

  const Master& master_;
  bool is_on_;
  std::map<size_t, Vec3> centers_;  // By output.
  std::optional<Moment> moment_;
  std::optional<Vec3> center_;
};

}  // namespace hubble
