// Keeps the profile that a live view shows true to the particles on show.
#pragma once

#include "jobs/master.hpp"
#include "live/live_state.hpp"

namespace hubble {

// When the time, the particles, the quantity or the units change, the plot loses its curves at once, and is measured
// again when the view next rests.
class ProfileKeeper {
 public:
  explicit ProfileKeeper(LiveState& state) : state_(state) {}

  // A job has ended with these settings, and may have posted a plot. A script may have changed them since it did.
  void adopt(const Settings& settings, bool was_script);
  void check(const Settings& settings);

  bool is_due() const { return is_due_; }
  static Plot measure(const Master& master, Settings settings);  // This is a job.
  void renew(Plot plot, const Settings& settings);

 private:
  void post(Plot plot);

  LiveState& state_;
  std::shared_ptr<const Plot> plot_;
  Settings measured_with_;
  bool is_due_ = false;
};

}  // namespace hubble
