// The installed interface, against sums over the caller's own particles.
#include <atomic>
#include <csignal>
#include <filesystem>
#include <future>
#include <hubble/hubble.hpp>
#include <numeric>

#include "core/random.hpp"
#include "library/communicators.hpp"
#include "support/support.hpp"

namespace hubble {
namespace {

using doctest::Approx;
using test::contains;
using test::error_of;

struct Particle {
  double x, y, z;
  float mass, heat;
};

// In a cube of side 8 about the origin.
std::vector<Particle> cloud(uint64_t seed, size_t count = 6000) {
  Random random(seed);
  const auto within = [&](double side) { return side * (random.uniform() - 0.5); };
  std::vector<Particle> all(count);
  for (Particle& p : all) {
    p = {within(8), within(8), within(8), static_cast<float>(2 + within(2)), static_cast<float>(100 + within(50))};
  }
  return all;
}

// The shares are uneven, and of several ranks the first has nothing.
Dataset hand_over(const Context& context, const std::vector<Particle>& all, const Keywords& keywords = {}) {
  const auto edge = [&](size_t rank) {
    const size_t ranks = context.ranks();
    return rank == ranks ? all.size() : rank == 0 ? 0 : all.size() * (rank - 1) * rank / (ranks * ranks);
  };
  const size_t begin = edge(context.rank()), end = edge(context.rank() + 1);
  const Particle& first = all[begin];
  constexpr ptrdiff_t stride = sizeof(Particle);
  const ParticleArrays gas{"gas",
                           end - begin,
                           {{"x", &first.x, stride},
                            {"y", &first.y, stride},
                            {"z", &first.z, stride},
                            {"mass", &first.mass, stride},
                            {"heat", &first.heat, stride, "erg s-1"}}};
  return Dataset::from_arrays(context, {gas}, {.length_kpc = 2, .mass_msun = 10}, keywords);
}

const Keywords plain_view{{"mode", "los"}, {"center", "0,0,0"}, {"width", 8}, {"size", "4x4"}, {"units", "physical"}};

// The sum of mass times weight(particle) in each pixel of that view, in the arrays' units.
template <class Weight>
std::vector<double> binned(const std::vector<Particle>& all, Weight weight) {
  std::vector<double> sums(16);
  for (const Particle& p : all)
    sums.at(static_cast<int>(p.y / 2 + 2) * 4 + static_cast<int>(p.x / 2 + 2)) += p.mass * weight(p);
  return sums;
}

// The largest relative error of its surface density. A pixel is 4 kpc wide, and the unit of mass is 10 suns.
double error_of_map(const Map& map, const std::vector<Particle>& all) {
  const std::vector<double> masses = binned(all, [](const Particle&) { return 1.0; });
  double worst = 0;
  for (size_t i = 0; i < masses.size(); ++i)
    worst = test::worse(worst, std::abs(map.values.at(i) / (masses[i] * 10 / 16) - 1));
  return worst;
}

Fault fault_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.fault();
  }
  FAIL("it should have thrown");
  return Fault::bug;
}

TEST_SUITE("ranks") {
  TEST_CASE("every rank gets the table of haloes, and a row of it centres a view") {
    const Context context({.communicator = test::communicator()});
    std::vector<Particle> all = cloud(1, 500);
    double mass = 0;
    for (size_t i = 0; i < all.size(); ++i) {
      all[i] = {all[i].x / 100 + (i % 5 == 0 ? -2 : 3), all[i].y / 100, all[i].z / 100, all[i].mass};
      mass += i % 5 == 0 ? all[i].mass : 0;
    }
    const Dataset dataset = hand_over(context, all, {{"link", 0.2}});
    const Halos halos = dataset.halos();
    CHECK(halos.numbers == std::vector<int64_t>{0, 1});
    CHECK(halos.columns["count"].values == std::vector{400.0, 100.0});
    CHECK(halos.columns["mass"].values[1] == Approx(mass).epsilon(1e-12));
    CHECK(dataset.view(halos.center(1)).measure("0.2")["mass"].value() == Approx(mass));
    CHECK(fault_of([&] { halos.center(2); }) == Fault::usage);
  }

  TEST_CASE("every rank gets the map of all the ranks' arrays, with its unit and extent") {
    const Context context({.communicator = test::communicator()});
    const std::vector<Particle> all = cloud(1);
    const Dataset dataset = hand_over(context, all, plain_view);
    const Map map = dataset.map();
    CHECK(error_of_map(map, all) < 1e-6);
    CHECK(map.name == "surface density");
    CHECK(map.unit == "solMass kpc-2");
    CHECK(map.extent.left == -8);
    CHECK(map.extent.top == 8);
    CHECK(map.extent.unit == "kpc");

    const Map mean = dataset.map({{"quantity", "heat"}});
    const std::vector<double> heat = binned(all, [](const Particle& p) { return p.heat; });
    const std::vector<double> mass = binned(all, [](const Particle&) { return 1.0; });
    for (size_t i = 0; i < mass.size(); ++i) CHECK(mean.values[i] == Approx(heat[i] / mass[i]).epsilon(1e-6));
    CHECK(mean.unit == "erg s-1");
    const Map stored = dataset.map({{"units", "file"}});
    CHECK(stored.unit == "2.5 solMass kpc-2");
    CHECK(stored.extent.unit == "2 kpc");
    CHECK(2.5 * stored.values[5] == Approx(map.values[5]).epsilon(1e-6));
    CHECK(dataset.info().particles == all.size());
    CHECK(dataset.info().families == std::vector<std::string>{"gas"});
  }

  TEST_CASE("every rank gets a quantity of the shown particles, in the order of the ranks' arrays") {
    const Context context({.communicator = test::communicator()});
    const std::vector<Particle> all = cloud(1);
    const Dataset right = hand_over(context, all, plain_view).view({{"where", "x>0"}});
    const ParticleValues masses = right.values("mass"), ids = right.values("id");
    std::vector<double> exact_masses;
    std::vector<int64_t> exact_ids;
    for (size_t i = 0; i < all.size(); ++i) {
      if (all[i].x <= 0) continue;
      exact_masses.push_back(10.0 * static_cast<float>(all[i].mass));
      exact_ids.push_back(static_cast<int64_t>(i));
    }
    CHECK(masses.values == exact_masses);
    CHECK(masses.unit == "solMass");
    CHECK(ids.ids == exact_ids);
    CHECK(right.unit_of("x") == "2 kpc");
    CHECK(contains(right.command("it's.png"), "--where 'x>0'"));
    CHECK(right.command("it's.png").ends_with(R"(-o 'it'\''s.png')"));
  }

  TEST_CASE("measurements are numbers with units") {
    const Context context({.communicator = test::communicator()});
    const std::vector<Particle> all = cloud(2);
    const Dataset dataset = hand_over(context, all, plain_view);
    double mass = 0, count = 0;
    for (const Particle& p : all) {
      if (std::hypot(p.x - 1, p.y, p.z) >= 2.5) continue;
      mass += p.mass;
      ++count;
    }
    const Measurements sums = dataset.measure("1,0,0,5kpc");
    CHECK(sums["particles"].value() == count);
    CHECK(sums["gas mass"].value() == Approx(10 * mass).epsilon(1e-12));
    CHECK(sums["mass"].unit == "solMass");
    CHECK(sums["center"].values == std::vector<double>{1, 0, 0});
    CHECK(sums["center"].unit == "2 kpc");
    CHECK(sums["particles"].unit.empty());
    CHECK(sums.find("star mass") == nullptr);
    CHECK(contains(error_of([&] { sums["star mass"]; }), "gas mass"));

    const Measurements shells = dataset.profile("1,0,0,5kpc", {{"shells", 5}});
    CHECK(shells["r_outer"].values.size() == 5);
    CHECK(shells["enclosed_mass"].values.back() == Approx(10 * mass).epsilon(1e-12));
    CHECK(shells["density"].unit == "solMass kpc-3");
  }

  TEST_CASE("a view leaves its dataset as it was, and its keywords take effect in a fixed order") {
    const Context context({.communicator = test::communicator()});
    const std::vector<Particle> all = cloud(3);
    const Dataset whole = hand_over(context, all, {{"size", "32x32"}});
    const Dataset near = whole.view({{"zoom", 2}, {"width", "6kpc"}, {"center", "mass"}});
    CHECK(near.option("width") == "1.5");
    CHECK(near.option("center") != whole.option("center"));
    // The default view and a searched h do not depend on how the particles are shared.
    const Dataset alone = hand_over(Context(), all, {{"size", "32x32"}});
    CHECK(whole.option("width") == alone.option("width"));
    CHECK(whole.option("mode") == "project");
    CHECK(whole.map().at(9, 20) == Approx(alone.map().at(9, 20)).epsilon(1e-4));
  }

  TEST_CASE("a saved picture's file opens, and gives its view back") {
    const Context context({.communicator = test::communicator()});
    const test::TemporaryFolder folder;
    const Keywords galaxy{{"sample", "galaxy"}, {"particles", 3000}};
    Dataset::open(context, {}, galaxy).save(folder / "a.png", {{"width", 17}, {"size", "40x30"}});
    CHECK(std::filesystem::exists(folder / "a.png") == (context.rank() == 0));
    const Map map = Dataset::open(context, {}, galaxy).map({{"view_from", folder / "a.png"}});
    CHECK(map.size == Size{40, 30});
    CHECK(map.extent.right == 8.5);
  }

  TEST_CASE("every rank gets the same error, and the dataset works afterwards") {
    const Context context({.communicator = test::communicator()});
    const std::vector<Particle> all = cloud(4);
    const Dataset dataset = hand_over(context, all, plain_view);
    CHECK(contains(error_of([&] { dataset.map({{"widht", 2}}); }), "did you mean 'width'"));
    CHECK(contains(error_of([&] { dataset.map({{"quantity", "metals"}}); }), "no quantity 'metals'"));
    CHECK(contains(error_of([&] { dataset.view({{"center", "id:99999"}}); }), "99999"));
    CHECK(contains(error_of([&] { dataset.view({{"length-unit", "1Mpc"}}); }), "arrays"));
    CHECK(fault_of([&] { dataset.view({{"serve"}}); }) == Fault::usage);
    CHECK(fault_of([&] { dataset.view({{"measure"}}); }) == Fault::usage);
    CHECK(fault_of([&] { Dataset::open(context, {}); }) == Fault::usage);
    CHECK(fault_of([&] { Dataset::open(context, {"absent.pot"}); }) == Fault::data);
    const std::string family = context.rank() + 1 == context.ranks() ? "plasma" : "gas";
    CHECK(contains(error_of([&] { Dataset::from_arrays(context, {{family}}); }), "plasma"));
    CHECK(error_of_map(dataset.map(), all) < 1e-6);
  }

  TEST_CASE("any one rank can cancel loading, searching and measuring, and the same call then succeeds") {
    const std::vector<Particle> all = cloud(5);
    const auto work = [&](const Context& context, const std::function<void()>& begin) {
      const Dataset dataset = hand_over(context, all, plain_view);
      begin();
      const auto call = [&] { return dataset.measure("2", {{"where", "density>1"}})["particles"].value(); };
      const std::string error = error_of(call);
      return std::pair(error, call());
    };
    const double expected = work(Context(), [] {}).second;
    for (const char* task : {"Reading", "Finding neighbours", "Measuring"}) {
      for (const int canceller : {0, test::world().size() - 1}) {
        CAPTURE(task);
        CAPTURE(canceller);
        std::optional<Context> context;
        bool is_armed = false;
        const auto watch = [&](const std::optional<ProgressReport>& progress) {
          if (progress && progress->task.starts_with(task) && std::exchange(is_armed, false)) context->cancel();
        };
        context.emplace(ContextOptions{.communicator = test::communicator(), .feedback = {.on_progress = watch}});
        const auto [error, count] = work(*context, [&] { is_armed = context->rank() == canceller; });
        CHECK(contains(error, "cancelled"));
        CHECK(count == expected);
      }
    }
  }

  TEST_CASE("contexts on different communicators draw their own particles side by side") {
    const int color = test::world().rank() % 2;
    const Context context({.communicator = test::communicator(color)});
    CHECK(context.ranks() == (test::world().size() + 1 - color) / 2);
    const std::vector<Particle> all = cloud(10 + color);
    for (int frame = 0; frame <= color; ++frame)
      CHECK(error_of_map(hand_over(context, all, plain_view).map(), all) < 1e-6);
  }
}

TEST_CASE("contexts on different threads keep their own messages and settings, and cancel only their own work") {
  std::atomic<int> rounds_left = 10;
  auto cancelled = std::async(std::launch::async, [&] {
    std::optional<Context> context;
    context.emplace(ContextOptions{.threads = 3, .feedback = {.on_progress = [&](auto&) { context->cancel(); }}});
    const std::vector<Particle> all = cloud(6);
    while (rounds_left > 0) error_of([&] { hand_over(*context, all, plain_view).map(); });
  });
  const auto draw = [&](uint64_t seed, const Keyword& odd) {
    std::string said;
    const Context context({.threads = static_cast<int>(seed),
                           .feedback = {[&](Severity, const std::string& message) { said += message + "\n"; }}});
    const std::vector<Particle> all = cloud(seed);
    double worst = 0;
    for (int round = 0; round < 5; ++round, --rounds_left) {
      worst = test::worse(worst, error_of_map(hand_over(context, all, plain_view).map({odd}), all));
    }
    return std::pair(worst, said);
  };
  auto first = std::async(std::launch::async, draw, 1, Keyword{"tile"});
  auto second = std::async(std::launch::async, draw, 2, Keyword{"follow"});
  first.wait();
  second.wait();
  rounds_left = 0;
  cancelled.get();
  const auto [first_error, first_said] = first.get();
  const auto [second_error, second_said] = second.get();
  CHECK(first_error < 1e-6);
  CHECK(second_error < 1e-6);
  CHECK(first_said == "tile has no effect without a period; give --period L\n");
  CHECK(second_said == "follow has no effect until particles are marked, or a halo is chosen\n");
}

TEST_CASE("the library takes no signal, even while it makes a film") {
  const auto handler_of = [](int signal) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    return action.sa_handler;
  };
  const auto before = std::pair(handler_of(SIGINT), handler_of(SIGTERM));
  int reports = 0, changes = 0;
  const auto look = [&](const std::optional<ProgressReport>& progress) {
    reports += progress && progress->task == "Making the movie" ? 1 : 0;
    changes += std::pair(handler_of(SIGINT), handler_of(SIGTERM)) != before ? 1 : 0;
  };
  const test::TemporaryFolder folder;
  Dataset::open(Context({.feedback = {.on_progress = look}}), {}, {{"sample", "box"}, {"particles", 1000}})
      .save(folder / "f%02d.png", {{"turntable", 3}, {"size", "16x16"}});
  CHECK(reports > 0);
  CHECK(changes == 0);
}

}  // namespace
}  // namespace hubble
