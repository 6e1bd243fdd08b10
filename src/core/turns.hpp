// Lets threads take turns with something that serves one at a time, such as the ranks. Unlike a mutex it is fair, so a
// thread that asks again and again starves no other, and a wait can be cancelled.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <list>
#include <mutex>

namespace hubble {

class Turns {
  friend class Turn;

  std::mutex mutex_;
  std::condition_variable_any passed_;
  std::list<const void*> line_;  // The first has the turn.
  uint64_t taken_ = 0;
};

// This thread has the turn for as long as the object lives.
class Turn {
 public:
  // If it has to wait, and the stop of this thread's context is requested, it throws an Error of Fault::cancelled.
  explicit Turn(Turns& turns);
  ~Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  // Turns count from 1, so a gap between two of one's own tells that someone else has had a turn.
  uint64_t number() const { return number_; }

 private:
  Turns& turns_;
  uint64_t number_ = 0;
};

}  // namespace hubble
