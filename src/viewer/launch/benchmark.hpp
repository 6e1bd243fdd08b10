#pragma once

#include <cstdint>
#include <string>

namespace hubble {

class Viewer;

// Loads, then draws frames that make one turn about the screen's vertical. Returns JSON.
std::string run_benchmark(Viewer& viewer, uint64_t frames, double seconds_so_far);

}  // namespace hubble
