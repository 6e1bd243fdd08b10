// What clients may do to the view. Bad input throws an Error.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "live/live_view.hpp"
#include "web/feed.hpp"

namespace hubble::web {

class Steering {
 public:
  using Notice = std::function<void(std::string_view text)>;

  Steering(LiveView& live, Notice before_commands) : live_(live), before_commands_(std::move(before_commands)) {}

  // Checks all the commands, one a line, runs them until one fails, and returns what they printed.
  std::string run_commands(std::string_view text);

  // A page's events, one a line, which wait for nothing. Returns what the last `probe` found.
  //   turn X Y X Y     zoom X Y FACTOR   hover X Y   resize W H   press KEY     run COMMAND
  //   pan X Y X Y      center X Y        probe X Y                release KEY   ack FEED SERIAL HELD ROUND_TRIP
  //   leave FEED       cut-box X Y X Y   mark-box X Y X Y   (these two on the phase diagram)
  std::string apply_events(std::string_view text, Feeds& feeds);

  void release_keys();  // A page that is gone cannot, and the flight would never end.

  // Whether pages should fit the picture to their window: not once a flag or a command has chosen a size.
  bool size_is_free() const;

  // Gives up when the view closes.
  template <class T>
  T await(std::future<T> result) const {
    while (result.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
      if (live_.closed()) throw environment_error("the viewer has closed");
    }
    return result.get();
  }

 private:
  void apply(std::string_view event, Feeds& feeds, std::string& probed);
  void resize(double width, double height);

  LiveView& live_;
  Notice before_commands_;  // It may be empty.
  mutable std::mutex mutex_;
  Size fitted_;
};

}  // namespace hubble::web
