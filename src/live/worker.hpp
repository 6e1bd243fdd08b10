#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace hubble {

// The one thread of a live view that talks to the ranks. It runs one job at a time, which can be cancelled. Only the
// live loop calls these methods.
class Worker {
 public:
  using Ending = std::function<void(const std::optional<Error>& failure)>;

  explicit Worker(std::function<void()> on_done);  // That is called on the worker's thread, to wake the loop.

  // The job runs in the context of the thread that made the worker, with a stop token of its own.
  void start(std::function<void()> job, Ending ending);
  void cancel() { stop_.request_stop(); }
  // If the job has ended, this calls its ending and returns true. The worker is idle from the start of that call.
  bool finish();

  bool is_idle() const { return !ending_; }
  bool is_cancelled() const { return stop_.stop_requested(); }
  double seconds() const { return since_start_.seconds(); }  // That the job has taken so far.
  void restart_clock() { since_start_ = {}; }

 private:
  void work(const std::stop_token& dismissal);

  Ending ending_;
  Stopwatch since_start_;
  std::stop_source stop_;
  std::function<void()> on_done_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::function<void()> job_;
  bool is_done_ = false;
  std::optional<Error> failure_;
  std::jthread thread_;
};

}  // namespace hubble
