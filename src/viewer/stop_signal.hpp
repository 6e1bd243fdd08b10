#pragma once

#include <functional>
#include <thread>

namespace hubble {

class Viewer;

// While it lives, Ctrl-C and SIGTERM set viewer.stopping and call a function, on a thread of its own, in place of
// ending the process; a second signal ends it. One inside another does nothing.
class StopSignal {
 public:
  explicit StopSignal(Viewer& viewer, std::function<void()> on_stop = {});
  ~StopSignal();
  StopSignal(const StopSignal&) = delete;
  StopSignal& operator=(const StopSignal&) = delete;

 private:
  std::thread watcher_;
};

// For a worker: the master ends the run, or else the launcher does.
void leave_signals_to_master();

}  // namespace hubble
