#pragma once

#include <memory>

#include "commands/options.hpp"
#include "live/live_view.hpp"

namespace hubble::bench {

// Waits for such a frame.
template <class Condition>
std::shared_ptr<const Frame> frame_where(LiveView& live, Condition condition) {
  for (uint64_t seen = 0; !live.closed(); seen = live.wait_for_change(seen, std::chrono::seconds(1))) {
    if (auto frame = live.frame(); frame && condition(*frame)) return frame;
  }
  live.finish();
  throw environment_error("the live view was closed");
}

}  // namespace hubble::bench
