// What front ends ask of a live view's thread, in order.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <string>

#include "viewer/option.hpp"

namespace hubble {

// One of `step`, `gesture` and `query`.
struct Task {
  std::optional<Step> step;
  std::function<void(Viewer&)> gesture;       // Changes only the settings.
  std::function<std::string(Viewer&)> query;  // Changes nothing.
  std::promise<std::string> answer;

  bool needs_ranks() const { return query || (step && step->action.work); }
};

class TaskQueue {
 public:
  std::future<std::string> put(Task task);  // Once the queue is full or closed, the future throws.
  std::optional<Task> take(bool ranks_are_free);

  // Returns when a task can be taken, after wake(), or when the time is up.
  void wait(std::chrono::milliseconds most, bool ranks_are_free);
  void wake();
  void close();

 private:
  bool has_task(bool ranks_are_free) const {
    return !tasks_.empty() && (ranks_are_free || !tasks_.front().needs_ranks());
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> tasks_;
  bool woken_ = false;
  bool closed_ = false;
};

}  // namespace hubble
