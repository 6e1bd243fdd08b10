// The programs' signals. The library takes none.
#pragma once

#include <stop_token>
#include <thread>

namespace hubble {

// While it lives, Ctrl-C, SIGTERM, a closed terminal and a limit on CPU time request a stop, so that the work can end
// with its files in order. A second signal ends the process within half a second, and the first does so if the work
// has not ended some seconds later.
class StopSignal {
 public:
  StopSignal();
  ~StopSignal();
  StopSignal(const StopSignal&) = delete;
  StopSignal& operator=(const StopSignal&) = delete;

  std::stop_token token() const { return stop_.get_token(); }

 private:
  std::stop_source stop_;
  std::jthread watcher_;
};

// Ends the process by the signal that came, if any, which tells a shell to stop its loop too.
void end_by_signal();

// For a worker: the master ends the run, or else the launcher does.
void leave_signals_to_master();

}  // namespace hubble
