// Changes that go on by themselves: playing, and keys that are held.
#pragma once

#include <map>
#include <string>

#include "core/stopwatch.hpp"
#include "viewer/keys.hpp"
#include "viewer/option.hpp"

namespace hubble {

class Playback {
 public:
  explicit Playback(Viewer& viewer) : viewer_(viewer) {}

  void press(const Key& key);
  void release(const Key& key);

  bool is_moving() const;
  void advance();  // By the time since the last call, but never so far that a slow load skips anything.

 private:
  void play_flight(double seconds);
  void play_series(double seconds);

  Viewer& viewer_;
  std::map<const Key*, Action> held_;
  Stopwatch since_last_;
  double steps_owed_ = 0;
  double flight_seconds_ = 0;
  bool was_playing_ = false;
};

}  // namespace hubble
