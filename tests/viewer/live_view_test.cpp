#include "viewer/live_view.hpp"

#include <algorithm>

#include "core/stopwatch.hpp"
#include "support/support.hpp"
#include "viewer/draw.hpp"
#include "viewer/live/refinement.hpp"
#include "viewer/viewer.hpp"

namespace hubble {
namespace {

using namespace std::chrono_literals;
using doctest::Approx;
using test::contains;
using test::error_of;

constexpr std::string_view small_galaxy = "particles 20000\nsize 96x64\n";

std::vector<Step> steps_of(std::string_view script) { return compile(parse_commands(script, Caller::flag, "test")); }

Frame frame_of(const std::string& script) {
  Viewer viewer{World()};
  viewer.run_script(script);
  return shoot(viewer).frame;
}

double difference(const Frame& a, const Frame& b) {
  const std::vector<float>&first = a.layers[0].map->values, &second = b.layers[0].map->values;
  REQUIRE(first.size() == second.size());
  double apart = 0, total = 0;
  for (size_t i = 0; i < first.size(); ++i) {
    apart += std::abs(first[i] - second[i]);
    total += std::abs(second[i]);
  }
  return apart / total;
}

struct Session {
  explicit Session(const std::string& script = "") : live(viewer, steps_of(std::string(small_galaxy) + script)) {}

  std::string run(std::string_view line) { return live.run(line, Caller::window).get(); }

  template <class Condition>
  Frame frame_where(Condition condition) {
    for (const Stopwatch watch; watch.seconds() < 60 && !live.closed();) {
      const uint64_t seen = live.changes();
      if (const auto frame = live.frame(); frame && condition(*frame)) return *frame;
      live.wait_for_change(seen, 100ms);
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
    return std::ranges::find(live.status()->options, find_option(name), &OptionState::option)->value;
  }

  Viewer viewer{World()};
  LiveView live;
};

TEST_CASE("a preview and a moving frame are as bright as the whole, and refine to the exact picture") {
  const std::string script = "sample box\nparticles 1.2e6\nthreads 1\nmode los\ncenter 0,0,0\nwidth 1\nsize 64x64";
  Viewer viewer{World()};
  viewer.run_script(script);
  std::vector<Frame> frames{draw_preview(viewer)};
  CHECK_FALSE(viewer.has_loaded());
  Refinement refinement(viewer);
  frames.push_back(refinement.start(compose_loaded(viewer), true));
  while (!refinement.is_done()) frames.push_back(refinement.advance());

  REQUIRE(frames.size() >= 3);
  for (const Frame& frame : frames) {
    double mass = 0;
    for (const float value : frame.layers[0].map->values) mass += value * std::pow(frame.view.pixel(), 2);
    CHECK(frame.exact == (&frame == &frames.back()));
    CHECK(mass == Approx(1).epsilon(1e-3));  // Each cell's share of a subset is rounded.
  }
  CHECK(difference(frames.back(), shoot(viewer).frame) < 1e-6);
  viewer.run(compile({"threads", "auto"}));
  shoot(viewer);  // Gives the other tests their threads back.
}

TEST_CASE("gestures keep what is under the cursor there") {
  Session session("rotate x,40");
  const auto under = [&](Cursor cursor) {
    const View view = session.at_rest().view;
    return view.to_file(offset_of(cursor, view));
  };
  const Vec3 point = under({0.8, 0.3});
  session.live.zoom({0.8, 0.3}, 7);
  CHECK(glm::distance(under({0.8, 0.3}), point) < 1e-9);
  session.live.pan({0.8, 0.3}, {0.1, 0.6});
  CHECK(glm::distance(under({0.1, 0.6}), point) < 1e-9);

  const Vec3 front = -session.at_rest().view.away();
  session.live.turn({0.5, 0.5}, {0.6, 0.5});
  CHECK((session.at_rest().view.rotation * front).x == Approx(0.1 * 96 / 32));  // The ball's radius is half the height.

  session.live.zoom({NAN, 0.5}, 2);
  session.live.zoom({0.5, 0.5}, 0);
  session.run("reset");
  CHECK(glm::distance(under({0.8, 0.3}), point) < 1e-9);
}

TEST_CASE("a recorded script replays to the same picture") {
  Session session("where mass>0");
  session.live.turn({0.2, 0.2}, {0.6, 0.9});
  for (const char* line :
       {"edge-on", "layers gas,star", "zoom 3", "name-view near", "next mode", "undo", "look x", "view near",
        "colormap reverse", "lens follow", "family gas", "range hold", "raise-mask 2", "thicken 0.1"}) {
    session.run(line);
  }
  session.live.hover({0.3, 0.6});
  session.live.resize({80, 50});
  const Frame shown = session.at_rest();
  CHECK(contains(session.value("plugin"), "focus="));
  CHECK(paint(frame_of(std::string(small_galaxy) + session.live.recorded_script())) == paint(shown));
}

TEST_CASE("every key works") {
  Session session("outputs 2");
  for (const Key& key : keys()) {
    CHECK(session.live.press(key.name, Caller::web) == key.effect);
    session.live.release(key.name);
  }
  session.run("play off");
  session.at_rest();
  for (const Message& message : session.live.messages()) {
    if (message.severity == Severity::error) FAIL_CHECK(message.text);
  }
}

TEST_CASE("a held key flies on through a periodic box until it is released") {
  Session session("sample box\nmode max");
  session.live.press("w", Caller::window);
  const Frame flying = session.frame_where([](const Frame& frame) { return frame.view.center.z < -0.05; });
  CHECK(flying.view.tiled());
  CHECK(flying.view.perspective == 0.5);
  session.live.release("W");
  const Vec3 stopped = session.at_rest().view.center;
  CHECK(session.at_rest().view.center == stopped);
}

TEST_CASE("a bad command gets an error, and the view lives on as it was") {
  Session session("family dark");
  const Frame before = session.at_rest();
  for (const char* line :
       {"mood max", "width -1", "quantity temperature", "center id:999999999", "plugin \"versor e1+1\""}) {
    CHECK(error_of([&] { session.run(line); }) != "");
    CHECK(session.live.messages().back().severity == Severity::error);
  }
  CHECK(paint(session.at_rest()) == paint(before));
}

TEST_CASE("a change of colours keeps the map") {
  Session session;
  const Frame before = session.at_rest();
  session.run("colormap viridis");
  const Frame after = session.at_rest();
  CHECK(after.layers[0].coloring.colormap.name == "viridis");
  CHECK(after.layers[0].map == before.layers[0].map);
}

TEST_CASE("the view and range hold through a series, until the pixels mean something else") {
  Session session("outputs 3\nfamily gas\nsubsteps 2");
  const Frame first = session.at_rest();
  session.run("step");
  const Frame second = session.at_rest();
  CHECK(difference(first, second) > 0.01);
  CHECK(second.view.width == first.view.width);
  CHECK(second.layers[0].coloring == first.layers[0].coloring);

  session.run("play");
  session.frame_where([&](const Frame&) { return session.live.status()->position == 2; });
  CHECK_FALSE(session.live.status()->playing);
  session.run("quantity temperature");
  CHECK(session.at_rest().layers[0].automatic_range);
  session.run("family star");
  CHECK(session.value("quantity") == "none");
}

TEST_CASE("an error at the start closes the view") {
  Session session("center id:999999999");
  for (uint64_t seen = 0; !session.live.closed();) seen = session.live.wait_for_change(seen, 100ms);
  CHECK(contains(error_of([&] { session.live.finish(); }), "999999999"));
  CHECK(contains(error_of([&] { session.run("sobel"); }), "closed"));
}

}  // namespace
}  // namespace hubble
