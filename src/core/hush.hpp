#pragma once

namespace hubble {

// While it lives, this thread's messages are dropped: for work on a sample, whose counts would mislead.
class Hush {
 public:
  Hush() { ++depth; }
  ~Hush() { --depth; }
  Hush(const Hush&) = delete;
  Hush& operator=(const Hush&) = delete;

  static bool holds() { return depth > 0; }

 private:
  static inline thread_local int depth = 0;
};

}  // namespace hubble
