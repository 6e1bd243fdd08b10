// The memory that this process holds.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <thread>

namespace hubble::bench {

inline double resident_bytes() {
  double size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE));
}

// The kernel's own record of the peak is for the process's whole life, with the earlier suites in it.
inline double peak_bytes_during(const std::function<void()>& work) {
  double peak = 0;
  std::jthread watcher([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
      peak = std::max(peak, resident_bytes());
    }
  });
  work();
  watcher = {};
  return peak;
}

}  // namespace hubble::bench
