#include <numbers>

#include "analysis/center.hpp"
#include "analysis/planted.hpp"
#include "analysis/spin.hpp"

namespace hubble::test {
namespace {

// The main halo among smaller ones, one of them far denser, on a background that outweighs them all.
PlantedPart haloes(Vec3 main, Vec3 period) {
  Random random(1);
  PlantedPart part;
  const auto add_halo = [&](Vec3 center, int count, double scale) {
    for (int i = 0; i < count; ++i) part.add(wrap(center + in_halo(random, scale), period), 1);
  };
  for (int i = 0; i < 60'000; ++i) part.add(in_unit_box(random), 1);
  for (int i = 0; i < 10; ++i) add_halo(in_unit_box(random), 2000, 0.007);
  add_halo({0.1, 0.2, 0}, 1000, 0.001);
  add_halo(main, 20'000, 0.01);
  return part;
}

// An exponential disc of scale 0.002, with random motions, that flies through the box.
PlantedPart disc(Family family, Vec3 center, Vec3 axis, Vec3 drift) {
  Random random(2, static_cast<uint64_t>(family));
  PlantedPart part{.family = family};
  for (int i = 0; i < 20'000; ++i) {
    const Vec3 outward = glm::normalize(glm::cross(axis, random.direction()));
    const Vec3 offset =
        -0.002 * std::log(random.uniform() * random.uniform()) * outward + 2e-4 * random.normal() * axis;
    part.add(wrap(center + offset, Vec3{1}), 1, drift + 200.0 * glm::cross(axis, outward) + 40.0 * random.direction());
  }
  return part;
}

TEST_CASE("face-on turns any axis to the viewer, and edge-on upward") {
  for (const Vec3 axis : {Vec3{0, 0, 1}, Vec3{0, 0, -1}, Vec3{1, 0, 0}, glm::normalize(Vec3{1, -2, -3})}) {
    CHECK(distance(Spin{axis}.face_on() * axis, {0, 0, 1}) < 1e-14);
    CHECK(distance(Spin{axis}.edge_on() * axis, {0, 1, 0}) < 1e-14);
  }
}

TEST_SUITE("ranks") {
  TEST_CASE("shrink finds the main halo across the box's corner, the same on any number of ranks") {
    for (const Vec3 period : {Vec3{1}, Vec3{0}}) {
      const Vec3 corner{0.499, -0.4995, 0.4999};
      const PlantedPart part = haloes(corner, period);
      const Vec3 found = shrunk_center(Planted({part}, period).all);
      CHECK(distance(found, corner, period) < 3e-4);  // 3% of its scale radius.
      CHECK(distance(found, shrunk_center(Planted({part}, period, World()).all)) < 1e-12);
    }
  }

  TEST_CASE("shrink finds a disc's nucleus, and not a denser knot in it") {
    PlantedPart stars = disc(Family::star, Vec3{0}, {0, 0, 1}, Vec3{0});
    Random random(4);
    for (int i = 0; i < 300; ++i) stars.add(Vec3{0.002, 0, 0} + in_halo(random, 2e-5), 1, Vec3{0});
    CHECK(glm::length(shrunk_center(Planted({stars}).all)) < 2e-4);  // A tenth of its scale length.
  }

  TEST_CASE("shrink keeps clear of a zoom run's heavy boundary") {
    Random random(5);
    const Vec3 halo{0.02, -0.01, 0};
    PlantedPart part;
    for (int i = 0; i < 9000; ++i) part.add(i % 5 == 0 ? halo + in_halo(random, 2e-4) : 0.08 * in_unit_box(random), 1);
    for (int i = 0; i < 4000; ++i) {
      if (const Vec3 at = in_unit_box(random); largest(glm::abs(at)) > 0.04) part.add(at, 4000);
    }
    CHECK(distance(shrunk_center(Planted({part}, Vec3{1}).all), halo) < 4e-5);
  }

  TEST_CASE("centres of a few particles, and of a heap at one position") {
    for (const int count : {1, 2, 40'000}) {
      PlantedPart heap;
      for (int i = 0; i < count; ++i) heap.add({0.25, -0.5, 0.125}, 1);
      const Planted planted({heap}, Vec3{1});
      CHECK(distance(shrunk_center(planted.all), heap.positions[0]) < 1e-12);
      CHECK(distance(center_of_mass(planted.all), heap.positions[0]) < 1e-12);
    }
  }

  TEST_CASE("the centre of mass unwraps a clump, and is the plain mean of a filled box") {
    Random random(3);
    PlantedPart clump, filled;
    Vec3 of_clump{0}, of_filled{0};
    double mass = 0;
    for (int i = 0; i < 30'000; ++i) {
      clump.add(wrap(0.5 + in_halo(random, 0.02), Vec3{1}), random.uniform(1, 2));
      filled.add(in_unit_box(random), clump.mass(i));
      of_clump += clump.mass(i) * wrap(clump.positions[i] - 0.5, Vec3{1});
      of_filled += clump.mass(i) * filled.positions[i];
      mass += clump.mass(i);
    }
    CHECK(distance(center_of_mass(Planted({clump}, Vec3{1}).all), wrap(0.5 + of_clump / mass, Vec3{1})) < 1e-12);
    CHECK(distance(center_of_mass(Planted({filled}, Vec3{1}).all), of_filled / mass) < 1e-12);
  }

  TEST_CASE("box, densest and id") {
    const PlantedPart gas = mixture(9000, 1, Family::gas), dark = mixture(20'000, 2, Family::dark);
    const Planted planted({gas, dark});
    const Subject of_gas = planted.all.with({.families = {Family::gas}});
    Box bounds;
    size_t densest = 0;
    const std::vector<double>& density = gas.columns.at("density");
    for (size_t i = 0; i < gas.size(); ++i) {
      bounds.include(gas.positions[i]);
      if (density[i] < 50 && (density[densest] >= 50 || density[i] > density[densest])) densest = i;
    }
    CHECK(distance(box_center(of_gas), bounds.middle()) == 0);
    const Subject thin = planted.all.with({.families = {Family::gas}, .cuts = {{"density", Comparison::less, 50}}});
    CHECK(distance(densest_point(thin), gas.positions[densest]) == 0);
    CHECK(distance(position_of_id(of_gas, static_cast<int64_t>(dark.columns.at("id")[17'001])),
                   dark.positions[17'001]) == 0);
    CHECK(contains(error_of([&] { position_of_id(of_gas, 5); }), "no particle with the id 5"));

    const Subject nothing = planted.all.with({.cuts = {{"density", Comparison::less, 0}}});
    CHECK(contains(error_of([&] { shrunk_center(nothing); }), "no particle"));
    CHECK(contains(error_of([&] { densest_point(nothing); }), "no particle"));
    CHECK(contains(error_of([&] { center_of_mass(nothing); }), "no particle"));
  }

  TEST_CASE("a file without ids numbers its particles") {
    const PlantedPart part = haloes(Vec3{0}, Vec3{1});
    const Planted planted({part, part});
    CHECK(distance(position_of_id(planted.all, static_cast<int64_t>(part.size()) + 7), part.positions[7]) == 0);
    CHECK(contains(error_of([&] { position_of_id(planted.all, -1); }), "numbered from 0"));
  }

  TEST_CASE("a disc's axis comes back within a degree, whatever is shown and however fast it flies") {
    const Vec3 center{0.499, 0.5, -0.499}, axis = glm::normalize(Vec3{1, -2, 0.5}), drift{5000, -3000, 0};
    const PlantedPart stars = disc(Family::star, center, axis, drift);
    const Planted planted({disc(Family::gas, center, axis, drift), disc(Family::dark, center, {0, 0, 1}, drift), stars},
                          Vec3{1});
    const Subject dark = planted.all.with({.families = {Family::dark}});
    for (const std::optional<double> radius : {std::optional<double>(), std::optional(0.01)}) {
      const Spin spin = measure_spin(dark, center + 1e-4, radius);
      CHECK(std::acos(glm::dot(spin.axis, axis)) < std::numbers::pi / 180);
      CHECK(distance(spin.velocity, drift) < 15);  // The offset centre takes in more of one side.
    }
    std::vector<double> radii;
    radii.reserve(stars.size());
    for (const Vec3 position : stars.positions) radii.push_back(distance(position, center, Vec3{1}));
    std::ranges::sort(radii);
    CHECK(half_mass_radius(dark, center) == doctest::Approx(radii[radii.size() / 2]).epsilon(2e-3).scale(0));
    CHECK(contains(error_of([&] { measure_spin(dark, Vec3{0}, 0.01); }), "too few particles"));
  }

  TEST_CASE("spin comes from dark matter where there is nothing else, and needs velocities") {
    const Vec3 axis{0, -1, 0};
    CHECK(distance(measure_spin(Planted({disc(Family::dark, Vec3{0}, axis, Vec3{0})}).all, Vec3{0}).axis, axis) <
          0.017);
    CHECK(contains(error_of([] { measure_spin(Planted({haloes(Vec3{0}, Vec3{0})}).all, Vec3{0}); }), "no velocities"));
  }
}

}  // namespace
}  // namespace hubble::test
