#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "core/stopwatch.hpp"

namespace hubble {

// A long task's progress: a bar on a terminal, or a line every few seconds in a log. Short tasks print nothing.
class Progress {
 public:
  Progress(std::string label, uint64_t total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void advance(uint64_t steps = 1);  // Safe on any thread.

  struct Status {
    std::string label;
    double fraction = 0;
  };
  // The outermost task that is running, for a front end to show. Safe on any thread.
  static std::optional<Status> current();

 private:
  double fraction() const;
  void print(double seconds) const;

  std::string label_;
  uint64_t total_;
  std::atomic<uint64_t> done_ = 0;
  std::atomic<double> next_print_;
  std::atomic<bool> printed_ = false;
  Stopwatch watch_;
};

}  // namespace hubble
