#include "live/coarsening.hpp"

#include "scene/develop.hpp"
#include "sitting.hpp"

namespace hubble {
namespace {

TEST_CASE("frames get coarse where maps travel slowly, but not for a hitch, and recover") {
  Interaction wanted{.view = {.size = {1920, 1080}}, .layers = {{}}};
  LinkPace link;
  const auto coarseness_after = [&](double travel_ms) {
    link.record(wanted, travel_ms);
    return link.coarseness_for(wanted);
  };
  CHECK(coarseness_after(7) == 1);
  CHECK(coarseness_after(70) == 1);
  CHECK(coarseness_after(70) == 2);  // 1 Gbit/s: a quarter of the pixels, in half of the bits, take 9 ms.
  coarseness_after(1e4);
  CHECK(coarseness_after(1e4) == 8);
  CHECK(coarseness_after(7) == 1);
}

TEST_CASE("an enlarged pixel holds the mean of the exact ones that it covers") {
  // At 3 the large pixels overhang these sides by one small pixel all round.
  test::Scripted scripted("sample box\nparticles 1e5\nmode los\ncenter 0,0,0\nwidth 0.8\nsize 61x40\ncontour density");
  const Shot exact = shoot(scripted.master, scripted.settings);
  const Scene coarse = coarsened(exact.scene, 3);
  const auto maps = scripted.master.ask(scripted.settings, Draw{coarse.interaction}).maps;
  const Frame frame = enlarged(develop(coarse, maps, 1), exact.scene, 3);

  CHECK_FALSE(frame.exact);
  CHECK(frame.view == exact.frame.view);
  REQUIRE(frame.overlay_maps);
  CHECK(frame.overlay_maps->back().map.size == frame.view.size);
  const Map &large = *frame.layers[0].map, &small = *exact.frame.layers[0].map;
  double error = 0, total = 0;
  for (int row = 2; row < 38; ++row) {
    for (int column = 2; column < 59; ++column) {
      double mean = 0;
      for (int i = 0; i < 9; ++i) mean += small.at((column - 2) / 3 * 3 + 2 + i % 3, (row - 2) / 3 * 3 + 2 + i / 3) / 9;
      error += std::abs(large.at(column, row) - mean);
      total += mean;
    }
  }
  CHECK(error / total < 1e-3);  // A particle on an edge may round to either side.
}

}  // namespace
}  // namespace hubble
