// What a live view has to show, for front ends on other threads.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "core/stopwatch.hpp"
#include "live/status.hpp"
#include "scene/frame.hpp"

namespace hubble {

class LiveState {
 public:
  struct Contents {
    Size size;
    std::shared_ptr<const Frame> frame;
    std::shared_ptr<const Status> status;
    std::deque<Message> messages;
    std::optional<ProgressReport> progress;
    std::shared_ptr<const Session> session;
    std::string script;
    std::shared_ptr<const Plot> plot;
    bool closed = false;
    bool may_be_abandoned = false;  // It has closed, and only work that nobody needs keeps the loop from ending.
    uint64_t changes = 0;
  };

  template <class T>
  T get(T Contents::* member) const {
    const std::scoped_lock lock(mutex_);
    return contents_.*member;
  }
  template <class T>
  void post(T Contents::* member, T value) {
    change([&](Contents& contents) { contents.*member = std::move(value); });
  }
  void post(Frame frame);
  void post(Severity severity, std::string text);
  void change(const std::function<void(Contents&)>& edit);  // Wakes whoever waits or listens.

  double seconds() const { return since_start_.seconds(); }
  std::vector<Message> messages(uint64_t after) const;
  uint64_t wait_for_change(uint64_t seen, std::chrono::milliseconds most) const;
  void set_listener(std::function<void()> listener);

 private:
  Stopwatch since_start_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  Contents contents_;
  std::mutex listener_mutex_;
  std::function<void()> listener_;
};

}  // namespace hubble
