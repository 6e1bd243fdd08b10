#include <thread>

#include "live/refinement.hpp"
#include "live/sitting.hpp"
#include "scene/develop.hpp"
#include "session/preview.hpp"
#include "session/resolve.hpp"
#include "written.hpp"

namespace hubble {
namespace {

using doctest::Approx;
using test::difference;

const std::string& box() {
  static const test::WrittenAtlas atlas(1.5e6);
  return atlas.path;
}

constexpr std::string_view whole_box = "threads 1\nmode project\ncenter 0,0,0\nwidth 1\nsize 48x48\n";

double total_of(const Frame& frame) {
  double total = 0;
  for (const float value : frame.layers[0].map->values) total += value * std::pow(frame.view.pixel(), 2);
  return total;
}

// The master runs `view` on the atlas, while the other ranks serve.
void on_all_ranks(const std::string& script, const std::function<void(const Master&, Settings&)>& view) {
  Ranks ranks(test::world());
  ranks.run([&] {
    Source source({box()}, ranks.inputs());
    Session session;
    run_steps(session, test::steps_of(script), {source, ranks}, [](const Outcome&) {});
    const ContextScope scope(context_with_threads(session.settings.threads));
    view({source, ranks}, session.settings);
  });
}

// Each frame of a live view, from its preview to its rest.
std::vector<Frame> frames_until_rest(const Master& master, const Settings& settings) {
  std::vector<Frame> frames{draw_preview(settings, master.source)};
  Refinement refinement(master);
  refinement.prepare(settings);
  frames.push_back(refinement.start(settings, true));
  while (!refinement.is_done() && frames.size() < 2000) frames.push_back(refinement.advance());
  return frames;
}

TEST_SUITE("ranks") {
  TEST_CASE("a live view of an atlas keeps its mass in every frame, and reaches the exact picture in any memory") {
    for (const char* memory : {"memory 1MB", "memory 8MB", "memory 1GB"}) {
      CAPTURE(memory);
      on_all_ranks(std::string(whole_box) + memory, [](const Master& master, Settings& settings) {
        const std::vector<Frame> frames = frames_until_rest(master, settings);
        for (const Frame& frame : frames) {
          CHECK(frame.exact == (&frame == &frames.back()));
          CHECK(total_of(frame) == Approx(1).epsilon(1e-4));
        }
        CHECK(difference(frames.back(), test::saved_frame(box(), whole_box)) < 1e-5);
      });
    }
    if (!test::world().is_master()) CHECK(test::world().size() > 1);
  }

  TEST_CASE("frames that do not wait become the one that does, with stored and with built levels") {
    for (const char* layer : {"", "where density>2"}) {
      CAPTURE(layer);
      on_all_ranks(std::string(whole_box) + "detail 2e5\n" + layer, [&](const Master& master, Settings& settings) {
        const Frame wanted = test::saved_frame(box(), std::string(whole_box) + "detail 2e5\n" + layer);
        const Scene scene = resolve(settings, master.source.facts(settings));
        Draw request{scene.interaction};
        request.interaction.detail.waits = false;
        double apart = 1;
        for (const Stopwatch watch; apart > 1e-5 && watch.seconds() < 60;) {
          std::this_thread::sleep_for(std::chrono::milliseconds(20));
          apart = difference(develop(scene, master.ask(settings, request).maps, 1), wanted);
        }
        CHECK(apart <= 1e-5);
      });
    }
    if (!test::world().is_master()) CHECK(test::world().size() > 1);
  }
}

TEST_CASE("a moving view of an atlas comes to rest at the exact picture, with a cut and less memory than it shows") {
  const std::string script = std::string(whole_box) + "memory 6MB\nwhere density>2\n";
  Ranks ranks{World()};
  Source source({box()}, ranks.inputs());
  LiveView live({source, ranks}, {}, test::steps_of(script, Caller::flag));
  for (int step = 0; step < 10; ++step) live.run("rotate y,3", Caller::window).get();
  const Frame wanted = test::saved_frame(box(), script + "rotate y,30");
  for (const Stopwatch watch; !live.frame()->exact && watch.seconds() < 60;)
    live.wait_for_change(live.changes(), std::chrono::milliseconds(20));
  CHECK(live.frame()->exact);
  CHECK(difference(*live.frame(), wanted) < 1e-4);
  live.finish();
}

}  // namespace
}  // namespace hubble
