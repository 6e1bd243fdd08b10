// A live view whose ranks someone else uses too.
#include "core/turns.hpp"

#include "live/refinement.hpp"
#include "session/framing.hpp"
#include "sitting.hpp"

namespace hubble {
namespace {

using namespace std::chrono_literals;
using test::error_of;
using test::Sitting;

TEST_CASE("while someone else has the turn, the view moves in previews, and it can still be closed") {
  Turns turns;
  Sitting sitting("mode los\nwidth 40", nullptr, &turns);
  sitting.at_rest();
  std::future<std::string> zoom;
  {
    const Turn mine(turns);
    zoom = sitting.live.run("zoom 2", Caller::web);
    CHECK_FALSE(sitting.frame_where([](const Frame& frame) { return frame.view.width == 20; }).exact);
    CHECK(zoom.wait_for(0s) == std::future_status::timeout);
  }
  zoom.get();
  CHECK(sitting.at_rest().view.width == 20);

  const Turn mine(turns);
  sitting.live.run("zoom 2", Caller::web);
  sitting.frame_where([](const Frame& frame) { return frame.view.width == 10; });
  sitting.live.finish();
  CHECK(sitting.live.session()->settings.camera.width == 10);
}

TEST_CASE("a wait for the turn can be cancelled, and a turn that is free is never refused") {
  Turns turns;
  std::stop_source stop;
  stop.request_stop();
  const ContextScope scope({.stop = stop.get_token()});
  {
    const Turn first(turns);
    CHECK(test::contains(error_of([&] { const Turn second(turns); }), "cancelled"));
  }
  CHECK(Turn(turns).number() == 2);
}

TEST_CASE("a frame that starts over draws every particle once") {
  const std::string script = "sample box\nparticles 1100000\nsize 64x64\nmode los\n";
  const test::Scripted scripted(script);
  const ContextScope scope(context_with_threads(1));
  Settings settings = scripted.settings;
  choose_drawable_view(settings, scripted.master.source);
  Refinement refinement(scripted.master);
  refinement.prepare(settings);
  Frame frame = refinement.start(settings, true);
  REQUIRE_FALSE(refinement.is_done());
  refinement.start_over();
  while (!refinement.is_done()) frame = refinement.advance();
  CHECK(test::difference(frame, shoot(scripted.master, settings).frame) < 1e-6);
}

TEST_CASE("steps that run together take effect together or not at all") {
  Sitting sitting("mode los\nwidth 40");
  for (const char* script : {"width 10\nquantity absent", "width 10\ncenter id:999999999"}) {
    CHECK(error_of([&] { sitting.live.run_together(test::steps_of(script, Caller::script)).get(); }) != "");
    CHECK(sitting.at_rest().view.width == 40);
  }
  sitting.live.run_together(test::steps_of("width 10\ncenter shrink", Caller::script)).get();
  CHECK(sitting.live.session()->settings.camera.width == 10);
}

}  // namespace
}  // namespace hubble
