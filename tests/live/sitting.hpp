// Someone at a live view.
#pragma once

#include <algorithm>
#include <thread>

#include "core/stopwatch.hpp"
#include "live/live_view.hpp"
#include "support/scripted.hpp"
#include "support/support.hpp"

namespace hubble::test {

inline constexpr std::string_view small_galaxy = "particles 20000\nsize 96x64\n";

inline Frame frame_of(const std::string& script) {
  const Scripted scripted(script);
  return shoot(scripted.master, scripted.settings).frame;
}

inline double difference(const Frame& a, const Frame& b) {
  const std::vector<float>&first = a.layers[0].map->values, &second = b.layers[0].map->values;
  REQUIRE(first.size() == second.size());
  double apart = 0, total = 0;
  for (size_t i = 0; i < first.size(); ++i) {
    apart += std::abs(first[i] - second[i]);
    total += std::abs(second[i]);
  }
  return apart / total;
}

struct Sitting {
  // Without ranks it has a world of one.
  explicit Sitting(const std::string& script = "", Ranks* ranks = nullptr, Turns* turns = nullptr)
      : live({source, ranks != nullptr ? *ranks : alone}, {},
             steps_of(std::string(small_galaxy) + script, Caller::flag), turns) {}

  std::string run(std::string_view line) { return live.run(line, Caller::window).get(); }

  template <class Condition>
  Frame frame_where(Condition condition) {
    for (const Stopwatch watch; watch.seconds() < 60 && !live.closed();) {
      const uint64_t seen = live.changes();
      if (const auto frame = live.frame(); frame && condition(*frame)) return *frame;
      live.wait_for_change(seen, std::chrono::milliseconds(100));
    }
    live.finish();
    throw environment_error("the frame never came");
  }

  // The exact frame after all that was asked so far.
  Frame at_rest() {
    run("no-sobel");
    const uint64_t serial = frame_where([](const Frame&) { return true; }).serial;
    run("no-sobel");
    return frame_where([&](const Frame& frame) { return frame.exact && frame.serial > serial; });
  }

  std::string value(std::string_view name) const {
    return std::ranges::find(live.status()->options, options().find(name), &OptionState::option)->value;
  }

  Ranks alone{World()};
  Source source;
  LiveView live;
};

}  // namespace hubble::test
