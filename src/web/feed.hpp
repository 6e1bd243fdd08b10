// What the pages are sent: an endless reply of records. A record is two little-endian 32-bit lengths, a JSON object of
// the first and a picture of the second. The object holds what has changed; see page/feed.js for the other end.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "core/stopwatch.hpp"
#include "live/live_view.hpp"
#include "web/audience.hpp"
#include "web/http/message.hpp"
#include "web/pacer.hpp"

namespace hubble::web {

// Each page gets the newest frame whenever its link is free, and never the frames in between.
class Feeds {
 public:
  Feeds(LiveView& live, std::function<bool()> size_is_free);
  ~Feeds();
  Feeds(const Feeds&) = delete;
  Feeds& operator=(const Feeds&) = delete;

  void run(const Send& send);  // One page's feed, until the page stalls or leaves, or the view closes.
  void acknowledge(uint64_t feed, const Receipt& receipt);
  void leave(uint64_t feed);  // Its page is being closed or reloaded.
  Audience audience() const;

 private:
  void feed(uint64_t id, Pacer& pacer, const Send& send);
  void wake();

  LiveView& live_;
  std::function<bool()> size_is_free_;
  Stopwatch clock_;

  struct Leaving {
    uint64_t feed = 0;
    double time = 0;
  };

  mutable std::mutex mutex_;  // Also over each pacer.
  std::condition_variable woken_;
  uint64_t wakings_ = 0;
  uint64_t last_id_ = 0;
  std::map<uint64_t, Pacer> pacers_;
  std::optional<Leaving> leaving_;  // Until any other page is heard from.
};

}  // namespace hubble::web
