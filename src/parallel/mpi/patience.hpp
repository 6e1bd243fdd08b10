// Waiting without burning a core. MPI's own waits spin for as long as they last.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "core/stopwatch.hpp"
#include "parallel/mpi/roll_call.hpp"
#include "parallel/mpi/stop_notices.hpp"

namespace hubble {

// Polls at first, so that ranks answer at once during a run of frames. Then it sleeps for a small fraction of the time
// waited so far, which bounds both the share of time lost by waking late and the load of an idle rank.
class Patience {
 public:
  Patience(bool has_own_core, StopNotices& notices, RollCall& roll)
      : has_own_core_(has_own_core), notices_(&notices), roll_(&roll) {}

  template <class Condition>
  void until(Condition done) const {
    const Stopwatch watch;
    while (!done()) {
      notices_->pass_on();
      const double waited = watch.seconds();
      if (waited > (has_own_core_ ? polling_alone : polling_in_a_crowd)) {
        roll_->wait(waited);
        std::this_thread::sleep_for(std::chrono::duration<double>(std::min(waited / 64, longest_sleep)));
      } else if (!has_own_core_) {
        std::this_thread::yield();
      }
    }
  }

  MPI_Status wait(MPI_Request& request) const {
    MPI_Status status{};
    until([&] {
      int done = 0;
      MPI_Test(&request, &done, &status);
      return done != 0;
    });
    return status;
  }

 private:
  // Seconds.
  static constexpr double polling_alone = 20e-3, polling_in_a_crowd = 0.2e-3, longest_sleep = 4e-3;

  bool has_own_core_;
  StopNotices* notices_;
  RollCall* roll_;
};

}  // namespace hubble
