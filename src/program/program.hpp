// The `hubble` command, which the executable and the Python package both start.
#pragma once

#include <functional>

namespace hubble {

class LiveView;

// What shows a live view when the user has not asked for --serve. The executable opens its window, and the Python
// package, which has none, opens a browser.
struct Display {
  std::function<bool()> is_available;
  std::function<void(LiveView&)> show;  // Returns when the view has closed.
};

// Runs the command and returns its exit status. It takes over the process, with its signals and MPI, so call it once,
// on the main thread, and then exit.
int run_program(int argc, char** argv, const Display& display);

}  // namespace hubble
