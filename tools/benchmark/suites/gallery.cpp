// A map of each of a thousand haloes, from particles that are loaded.
#include <numeric>

#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "jobs/draw.hpp"
#include "jobs/halos.hpp"
#include "output/npy.hpp"
#include "suite.hpp"
#include "suites/script.hpp"

namespace hubble::bench {
namespace {

// The file must be the halo's single frame, and hold its mass: it shows a cube about the sphere of 2 r200c.
void check_map_of_halo(const std::string& path, const Halo& halo, Session session, const Master& master) {
  run_script(session, fmt::format("no-each-halo\ncenter halo:{}", halo.number), master);
  const Shot single = shoot(master, session.settings);
  const std::vector<float> saved = std::get<std::vector<float>>(read_npy(path).values);
  const std::vector<float>& expected = single.frame.layers[0].map->values;
  const double total = std::accumulate(saved.begin(), saved.end(), 0.0);
  const double difference = std::inner_product(saved.begin(), saved.end(), expected.begin(), 0.0, std::plus(),
                                               [](float a, float b) { return std::abs(a - b); });
  Bench::require(difference <= 1e-5 * total, fmt::format("the map of halo {} is its single frame", halo.number));
  const double mass = total * std::pow(4 * halo.r200c / 256, 2);
  Bench::require(mass > 0.95 * halo.m200c && mass < 16 * halo.m200c,
                 fmt::format("the map of halo {} holds {:.3g} times its m200c", halo.number, mass / halo.m200c));
}

void time_gallery(const Bench& bench) {
  const std::string& snapshot = bench.settings().snapshot;
  if (snapshot.empty()) return bench.skip("A map of each halo", "needs --snapshot, with a cosmological run");
  Ranks ranks(bench.world());
  Source source({snapshot}, ranks.inputs());
  const Master master{source, ranks};
  Session session;
  run_script(session, "backend simd\nhalos fof\nmode project\nsize 256x256\ncenter halo:0\nwidth 4r200\ndepth 4r200",
             master);
  shoot(master, session.settings);

  // The run ends with the thousandth halo that has an r200c.
  const std::shared_ptr<const HaloCatalog> catalog = halos_of(master, session.settings);
  std::vector<Halo> halos;
  for (const Halo& halo : catalog->halos.rows) {
    if (halo.r200c > 0 && halos.size() < 1000) halos.push_back(halo);
  }
  run_script(session, fmt::format("each-halo 0:{}", halos.back().number + 1), master);
  const auto seconds_for = [&](const std::string& name) {
    const Stopwatch watch;
    run_script(session, Command{"save", bench.temporary(name)}.text(), master);
    return watch.seconds();
  };
  const std::string work = fmt::format("{} haloes of {} particles, 256×256, 4 r200 wide and deep", halos.size(),
                                       short_count(source.facts(session.settings).info().count()));
  const double seconds = seconds_for("halo%d.npy");
  for (size_t i = 0; i < halos.size(); i += 37)
    check_map_of_halo(bench.temporary(fmt::format("halo{}.npy", halos[i].number)), halos[i], session, master);
  if (thread_count() >= 16) {
    bench.at_most(work + ", as .npy", seconds, "s", 10);
  } else {
    bench.report(work + ", as .npy", seconds, "s");
  }
  bench.report("The same as PNG", seconds_for("halo%d.png"), "s");
  run_script(session, "face-on", master);
  bench.report("The same as .npy, each face-on", seconds_for("turned%d.npy"), "s");
}

const Suite suite{"gallery", "a map of each of a thousand haloes", time_gallery};

}  // namespace
}  // namespace hubble::bench
