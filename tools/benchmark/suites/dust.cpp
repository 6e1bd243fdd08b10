// Three bands of starlight through dust, beside a plain projection of the same particles, and in a moving view.
#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/trigonometric.hpp>

#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "frames.hpp"
#include "jobs/draw.hpp"
#include "suites/script.hpp"
#include "suites/watching.hpp"

namespace hubble::bench {
namespace {

constexpr const char* starlight = "light I,V,B\ndust\n";

std::string view_of(std::string_view sample, uint64_t count, std::string_view size, Backend backend) {
  return fmt::format("sample {}\nparticles {}\nsize {}\nbackend {}\ncenter 0,0,0\nwidth 40\nrotate x,-60\n", sample,
                     count, size, name_of(backend));
}

// Each rival has ranks of its own, since a renderer gives up its planes when a frame does not absorb.
struct Telescope {
  Telescope(const World& world, const std::string& script) : ranks(world) {
    run_script(session, script, master);
    settle(master, session.settings);
    interaction = resolve(session.settings, prepare(master, session.settings)).interaction;
  }

  std::span<const ValueMap> draw(const Interaction& own) const { return master.ask(session.settings, Draw{own}).maps; }
  void operator()(int frame) const {
    Interaction own = interaction;
    own.view = turned(own.view, frame);
    draw(own);
  }

  Ranks ranks;
  Source source{{}, ranks.inputs()};
  Master master{source, ranks};
  Session session;
  Interaction interaction;
};

// The tests hold the CPU to particles drawn in depth order.
void require_same_on_cpu(const Bench& bench, const Telescope& on_gpu, const std::string& view) {
  const Telescope on_cpu(bench.world(), view + starlight);
  const std::span<const ValueMap> maps = on_gpu.draw(on_gpu.interaction), expected = on_cpu.draw(on_cpu.interaction);
  double l1 = 0;
  for (size_t i = 0; i < maps.size(); ++i) l1 = std::max(l1, distance_of(maps[i].finish(), expected[i].finish()).l1);
  Bench::require(l1 < 1e-3, fmt::format("the GPU's maps are {:.2g} from the CPU's", l1));
  bench.report("The largest L1 between the GPU's maps and the CPU's", 1e6 * l1, "ppm");
}

void race_with_plain(const Bench& bench, Backend backend, const std::string& where) {
  const bool is_gpu = backend == Backend::cuda;
  const int repeats = is_gpu ? 25 : 9;
  const uint64_t count = bench.count(is_gpu ? 1e8 : 1e7);
  const std::string view = view_of("galaxy", count, "1920x1080", backend);
  const Telescope dusty(bench.world(), view + starlight), plain(bench.world(), view + "family gas,star\nmode project");
  const std::vector<double> ms = median_ms(repeats, {std::cref(dusty), std::cref(plain)});

  // The blue band is held to the most planes.
  const auto error_at = [&](double degrees) {
    Interaction own = dusty.interaction;
    own.view.rotation = glm::angleAxis(glm::radians(degrees), Vec3{-1, 0, 0});
    const Map blue = dusty.draw(own)[2].finish();
    own.depth_planes = DepthPlanes::most;
    return 100 * distance_of(blue, dusty.draw(own)[2].finish()).l1;
  };

  const std::string work = fmt::format("Three bands with dust, galaxy, {}, 1920×1080, {}", short_count(count), where);
  if (is_gpu) {
    require_same_on_cpu(bench, dusty, view_of("galaxy", count, "1920x1080", Backend::simd));
    bench.at_most(work, ms[0], "ms", 33);
    bench.report("A plain `project` of its gas and stars", ms[1], "ms");
  } else {
    bench.within({work, ms[0], "a plain `project` of its gas and stars", ms[1]}, 8);
  }
  const std::string error = fmt::format("The L1 of its blue band against {} planes, ", DepthPlanes::most);
  bench.at_most(error + "face-on", error_at(0), "%", 3);
  bench.at_most(error + "edge-on", error_at(90), "%", 3);
  bench.report(error + "at 60°", error_at(60), "%");
}

void drag(const Bench& bench, std::string_view sample, Backend backend, const std::string& where) {
  const uint64_t count = bench.count(1e7);
  Ranks ranks(bench.world());
  Source source({}, ranks.inputs());
  LiveView live({source, ranks}, {},
                options().compile(
                    parse_commands(view_of(sample, count, "768x768", backend) + starlight, Caller::flag, "script")));
  const auto step = [&](int) {
    const Quat before = live.frame()->view.rotation;
    live.turn({0.5, 0.5}, {0.51, 0.5});
    return frame_where(live, [&](const Frame& frame) { return frame.view.rotation != before; });
  };
  frame_where(live, [](const Frame& frame) { return frame.exact; });
  while (!step(0)->likeness.is_final) {
  }
  const double ms = median_ms(60, step);
  const std::shared_ptr<const Frame> moving = step(0);
  const Stopwatch since_drag;
  const std::shared_ptr<const Frame> exact = frame_where(live, [](const Frame& frame) { return frame.exact; });
  const double refining_ms = since_drag.milliseconds();
  live.finish();
  Bench::require(moving->view == exact->view, "the view went on turning after the drag");
  bench.at_least(fmt::format("Frames a second in a drag, {}, {}, 768², {}", sample, short_count(count), where),
                 1000 / ms, "/s", 20);
  bench.report("The merged particles in such a frame", moving->drawn * 100, "% of all");
  bench.report("The L1 of such a frame's green band",
               100 * distance_of(*moving->layers[1].map, *exact->layers[1].map).l1, "%");
  bench.report("From the drag's end to the exact picture", refining_ms, "ms");
}

void run_on(const Bench& bench, Backend backend, const std::string& where) {
  race_with_plain(bench, backend, where);
  for (const char* sample : {"galaxy", "spiral"}) drag(bench, sample, backend, where);
}

void run_on_cpu(const Bench& bench) { run_on(bench, Backend::simd, fmt::format("{} threads", thread_count())); }

void run_on_gpu(const Bench& bench) {
  if (available_backends().back() != Backend::cuda)
    return bench.skip("Starlight through dust on a GPU", "there is no GPU");
  run_on(bench, Backend::cuda, "GPU");
}

const Suite suite{"dust", "three bands of starlight through dust, exact and in a moving view", run_on_cpu};
const Suite suite_on_gpu{"dust-gpu", "the same on a GPU", run_on_gpu};

}  // namespace
}  // namespace hubble::bench
