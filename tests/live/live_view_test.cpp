#include "live/live_view.hpp"

#include "live/refinement.hpp"
#include "session/preview.hpp"
#include "sitting.hpp"

namespace hubble {
namespace {

using namespace std::chrono_literals;
using doctest::Approx;
using test::contains;
using test::difference;
using test::error_of;
using test::frame_of;
using test::Sitting;
using test::small_galaxy;

TEST_CASE("a preview and a moving frame are as bright as the whole, and refine to the exact picture") {
  const std::string script = "sample box\nparticles 1.2e6\nthreads 1\nmode los\ncenter 0,0,0\nwidth 1\nsize 64x64";
  test::Scripted scripted(script);
  const Settings& settings = scripted.settings;
  const ContextScope scope(context_with_threads(settings.threads));
  std::vector<Frame> frames{draw_preview(settings, scripted.source)};
  CHECK_FALSE(scripted.ranks.has_loaded(setup_of(settings, scripted.source.facts(settings)).holding));
  Refinement refinement(scripted.master);
  refinement.prepare(settings);
  frames.push_back(refinement.start(settings, true));
  while (!refinement.is_done()) frames.push_back(refinement.advance());

  REQUIRE(frames.size() >= 3);
  for (const Frame& frame : frames) {
    double mass = 0;
    for (const float value : frame.layers[0].map->values) mass += value * std::pow(frame.view.pixel(), 2);
    CHECK(frame.exact == (&frame == &frames.back()));
    CHECK(mass == Approx(1).epsilon(1e-3));  // Each cell's share of a subset is rounded.
  }
  CHECK(difference(frames.back(), shoot(scripted.master, settings).frame) < 1e-6);
}

TEST_CASE("once levels are built a moving frame is merged, and stays on show until the exact one is whole") {
  test::Scripted scripted("sample box\nparticles 1.2e6\nthreads 1\nmode los\ncenter 0,0,0\nwidth 1\nsize 64x64");
  const Settings& settings = scripted.settings;
  const ContextScope scope(context_with_threads(settings.threads));
  Settings with_detail = settings;
  with_detail.detail = 100000;  // Far fewer would need the levels that are strewn to hide seams.
  CHECK_FALSE(shoot(scripted.master, with_detail).frame.exact);  // It waits for the levels.
  Refinement refinement(scripted.master);
  refinement.prepare(settings);
  Frame frame = refinement.start(settings, true);
  CHECK(test::contains(merging_text(frame), "merged, error "));
  while (!refinement.is_done()) {
    CHECK(frame.likeness.is_merged);
    CHECK(frame.likeness.error > 0);
    frame = refinement.advance();
  }
  CHECK(frame.exact);
  CHECK(merging_text(frame).empty());
  CHECK(difference(frame, shoot(scripted.master, settings).frame) < 1e-6);
}

TEST_CASE("gestures keep what is under the cursor there") {
  Sitting sitting("rotate x,40");
  const auto under = [&](Cursor cursor) {
    const View view = sitting.at_rest().view;
    return view.to_file(offset_of(cursor, view));
  };
  const Vec3 point = under({0.8, 0.3});
  sitting.live.zoom({0.8, 0.3}, 7);
  CHECK(glm::distance(under({0.8, 0.3}), point) < 1e-9);
  sitting.live.pan({0.8, 0.3}, {0.1, 0.6});
  CHECK(glm::distance(under({0.1, 0.6}), point) < 1e-9);

  const Vec3 front = -sitting.at_rest().view.away();
  sitting.live.turn({0.5, 0.5}, {0.6, 0.5});
  CHECK((sitting.at_rest().view.rotation * front).x == Approx(0.1 * 96 / 32));  // The ball's radius is half the height.

  sitting.live.zoom({NAN, 0.5}, 2);
  sitting.live.zoom({0.5, 0.5}, 0);
  sitting.run("reset");
  CHECK(glm::distance(under({0.8, 0.3}), point) < 1e-9);
}

TEST_CASE("a recorded script replays to the same picture") {
  Sitting sitting("where mass>0");
  sitting.live.turn({0.2, 0.2}, {0.6, 0.9});
  for (const char* line :
       {"edge-on", "layers gas,star", "zoom 3", "name-view near", "next mode", "undo", "look x", "view near",
        "colormap reverse", "lens follow", "family gas", "range hold", "raise-mask 2", "thicken 0.1"}) {
    sitting.run(line);
  }
  sitting.live.hover({0.3, 0.6});
  sitting.live.resize({80, 50});
  const Frame shown = sitting.at_rest();
  CHECK(contains(sitting.value("plugin"), "focus="));
  CHECK(paint(frame_of(std::string(small_galaxy) + sitting.live.recorded_script())) == paint(shown));
}

TEST_CASE("every key works") {
  Sitting sitting("outputs 2\nhalos fof\nlink 3");
  for (const Key& key : keys()) {
    // The jobs of the keys before these are to run, and the haloes to be listed.
    if (key.command == "cancel" || key.command.starts_with("fly-to")) sitting.at_rest();
    CHECK(sitting.live.press(key.name, Caller::web) == key.effect);
    sitting.live.release(key.name);
  }
  sitting.run("play off");
  sitting.at_rest();
  for (const Message& message : sitting.live.messages()) {
    if (message.severity == Severity::error) FAIL_CHECK(message.text);
  }
}

TEST_CASE("a held key flies on through a periodic box until it is released") {
  Sitting sitting("sample box\nmode max");
  sitting.live.press("w", Caller::window);
  const Frame flying = sitting.frame_where([](const Frame& frame) { return frame.view.center.z < -0.05; });
  CHECK(flying.view.tiled());
  CHECK(flying.view.perspective == 0.5);
  sitting.live.release("W");
  const Vec3 stopped = sitting.at_rest().view.center;
  CHECK(sitting.at_rest().view.center == stopped);
}

TEST_CASE("a bad command gets an error, and the view lives on as it was") {
  Sitting sitting("family dark");
  const Frame before = sitting.at_rest();
  for (const char* line :
       {"mood max", "width -1", "quantity temperature", "center id:999999999", "plugin \"versor e1+1\""}) {
    CHECK(error_of([&] { sitting.run(line); }) != "");
    CHECK(sitting.live.messages().back().severity == Severity::error);
  }
  CHECK(paint(sitting.at_rest()) == paint(before));
}

TEST_CASE("a change of colours keeps the map") {
  Sitting sitting;
  const Frame before = sitting.at_rest();
  sitting.run("colormap viridis");
  const Frame after = sitting.at_rest();
  CHECK(after.layers[0].coloring.colormap.name == "viridis");
  CHECK(after.layers[0].map == before.layers[0].map);
}

TEST_CASE("a shade's range holds through a series, and goes with the shade") {
  Sitting sitting("outputs 3\nfamily gas\nquantity temperature\nshade");
  const Frame first = sitting.at_rest();
  sitting.run("step");
  const Frame second = sitting.at_rest();
  CHECK(second.layers.at(1).sample.max != first.layers.at(1).sample.max);
  CHECK(second.layers.at(1).coloring == first.layers.at(1).coloring);
  sitting.run("no-shade");
  CHECK(sitting.at_rest().layers.size() == 1);
  CHECK(sitting.value("shade-range") == "auto");
}

TEST_CASE("the view and range hold through a series, until the pixels mean something else") {
  Sitting sitting("outputs 3\nfamily gas\nsubsteps 2");
  const Frame first = sitting.at_rest();
  sitting.run("step");
  const Frame second = sitting.at_rest();
  CHECK(difference(first, second) > 0.01);
  CHECK(second.view.width == first.view.width);
  CHECK(second.layers[0].coloring == first.layers[0].coloring);

  sitting.run("play");
  sitting.frame_where([&](const Frame&) { return sitting.live.status()->position == 2; });
  CHECK_FALSE(sitting.live.status()->playing);
  sitting.run("quantity temperature");
  CHECK(sitting.at_rest().layers[0].automatic_range);
  sitting.run("family star");
  CHECK(sitting.value("quantity") == "none");
}

TEST_CASE("an error at the start closes the view") {
  Sitting sitting("center id:999999999");
  for (uint64_t seen = 0; !sitting.live.closed();) seen = sitting.live.wait_for_change(seen, 100ms);
  CHECK(contains(error_of([&] { sitting.live.finish(); }), "999999999"));
  CHECK(contains(error_of([&] { sitting.run("sobel"); }), "closed"));
}

TEST_CASE("a view through dust moves without sketches once its exact picture has been quick") {
  test::Scripted scripted(
      "sample spiral\nparticles 2000\nthreads 1\nlight V\ndust\ndepth-planes 6\ncenter 0,0,0\nwidth 30\nsize 16x16");
  Settings& settings = scripted.settings;
  const ContextScope scope(context_with_threads(settings.threads));
  Refinement refinement(scripted.master);
  refinement.prepare(settings);
  Frame moving = refinement.start(settings, true);
  CHECK_FALSE(moving.exact);
  for (int tries = 0; tries < 100 && !moving.exact; ++tries) {  // A busy machine may need several.
    while (!refinement.is_done()) refinement.advance();
    *settings.camera.width += 0.1;
    moving = refinement.start(settings, true);
  }
  CHECK(moving.exact);
  CHECK(refinement.is_done());
  CHECK(difference(moving, shoot(scripted.master, settings).frame) < 1e-6);
}

TEST_CASE("a view through dust is sketched in haste, and at rest equals the saved one") {
  const std::string script = "center 0,0,0\nwidth 30\nlight I,V,B\ndust\ndepth-planes 32\n";
  for (const std::string more : {"", "quick 5000\n", "detail 20000\n"}) {
    INFO(more);
    Sitting sitting(script + more);
    sitting.run("rotate x,-70");
    const Frame saved = frame_of(fmt::format("{}{}{}rotate x,-70", small_galaxy, script, more));
    const auto is_as_saved = [&](const Frame& frame) {
      return frame.view == saved.view && frame.exact == saved.exact && difference(frame, saved) < 1e-5;
    };
    CHECK(sitting.frame_where(is_as_saved).layers.size() == 3);
  }
}

}  // namespace
}  // namespace hubble
