#include "dataset/samples/galaxy.hpp"

#include <algorithm>
#include <numeric>

#include "support/support.hpp"

namespace hubble {
namespace {

constexpr size_t gas = 0, dark = 1, stars = 2;

std::vector<double> column(const Snapshot& snapshot, size_t part, std::string_view name, uint64_t first = 0) {
  std::vector<double> values(snapshot.info().parts.at(part).count - first);
  snapshot.read(part, first, values.size(), std::array{Destination{name, values.data()}});
  return values;
}

std::vector<Vec3> vectors(const Snapshot& snapshot, size_t part, const std::string& prefix = "") {
  const auto x = column(snapshot, part, prefix + "x"), y = column(snapshot, part, prefix + "y");
  const auto z = column(snapshot, part, prefix + "z");
  std::vector<Vec3> result(x.size());
  for (size_t i = 0; i < x.size(); ++i) result[i] = {x[i], y[i], z[i]};
  return result;
}

double median(std::vector<double> values) {
  std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
  return values[values.size() / 2];
}

// Has the calling test run once for each sample.
GalaxyKind either_kind() {
  GalaxyKind kind = GalaxyKind::starburst;
  SUBCASE("galaxy") {}
  SUBCASE("spiral") { kind = GalaxyKind::spiral; }
  return kind;
}

TEST_CASE("the galaxy has the particles asked for, numbered in order") {
  const GalaxyKind kind = either_kind();
  for (const uint64_t count : {1, 2, 7, 1001}) {
    const auto galaxy = galaxy_sample(count, 0, kind);
    std::vector<double> ids, expected(count);
    for (size_t part = 0; part < galaxy->info().parts.size(); ++part) {
      std::ranges::copy(column(*galaxy, part, "id"), std::back_inserter(ids));
    }
    std::iota(expected.begin(), expected.end(), 0);
    CHECK(ids == expected);
  }
}

TEST_CASE("every quantity is finite, and does not depend on where a read starts") {
  const GalaxyKind kind = either_kind();
  const auto galaxy = galaxy_sample(6000, 0.3, kind);
  for (const size_t part : {gas, dark, stars}) {
    for (const Quantity& quantity : galaxy->info().parts[part].quantities) {
      CAPTURE(quantity.name);
      const auto whole = column(*galaxy, part, quantity.name), tail = column(*galaxy, part, quantity.name, 333);
      CHECK(std::equal(tail.begin(), tail.end(), whole.begin() + 333));
      const bool is_signed = std::string("x y z vx vy vz id").find(quantity.name) != std::string::npos;
      CHECK(std::ranges::all_of(whole, [&](double v) { return std::isfinite(v) && (is_signed || v > 0); }));
    }
  }
}

TEST_CASE("velocities are the time derivatives of the positions") {
  const GalaxyKind kind = either_kind();
  constexpr double time = 0.07, step = 1e-9;  // The fastest orbit, in the nucleus, turns by some 10^-3 in a step.
  const auto before = galaxy_sample(20000, time - step, kind), now = galaxy_sample(20000, time, kind);
  const auto after = galaxy_sample(20000, time + step, kind);
  for (const size_t part : {gas, dark, stars}) {
    const auto from = vectors(*before, part), to = vectors(*after, part), velocity = vectors(*now, part, "v");
    double worst = 0;
    for (size_t i = 0; i < from.size(); ++i) {
      worst = test::worse(worst, glm::length((to[i] - from[i]) / (2 * step) - velocity[i]));
    }
    CHECK(worst < 1e-3);  // km/s.
  }
}

TEST_CASE("the gas turns about z, with a flat rotation curve") {
  const auto galaxy = galaxy_sample(20000, 0);
  const auto position = vectors(*galaxy, gas), velocity = vectors(*galaxy, gas, "v");
  for (const double radius : {5.0, 10.0, 15.0}) {
    std::vector<double> speeds;
    for (size_t i = 0; i < position.size(); ++i) {
      const double distance = glm::length(position[i]);
      if (std::abs(distance - radius) < 1) speeds.push_back(glm::cross(position[i], velocity[i]).z / distance);
    }
    CHECK(median(speeds) == doctest::Approx(150).epsilon(0.12));
  }
}

TEST_CASE("the sphere of radius 2h holds about 32 particles") {
  const auto galaxy = galaxy_sample(100000, 0);
  for (const size_t part : {gas, dark, stars}) {
    const auto position = vectors(*galaxy, part);
    const auto h = column(*galaxy, part, "h");
    std::vector<double> counts(200);
    for (size_t i = 0; i < counts.size(); ++i) {
      counts[i] = std::ranges::count_if(position, [&](Vec3 p) { return glm::length(p - position[i]) < 2 * h[i]; });
    }
    // h follows the model's density at the particle, and a clump or a thin layer falls off within the sphere.
    CAPTURE(part);
    CHECK(median(counts) > 16);
    CHECK(median(counts) < 40);
  }
}

// What the manual says of it. Its stars have unequal masses, which must add up to those that its orbits assume.
TEST_CASE("the spiral has the stars, the rotation and the star formation of the Milky Way") {
  const auto spiral = galaxy_sample(60000, 0, GalaxyKind::spiral);
  const auto mass = column(*spiral, stars, "mass"), born = column(*spiral, stars, "massform");
  const auto age = column(*spiral, stars, "age");
  CHECK(std::reduce(mass.begin(), mass.end()) == doctest::Approx(5.39e10).epsilon(0.002));
  double formed = 0;
  for (size_t i = 0; i < mass.size(); ++i) formed += age[i] < 0.1 ? born[i] : 0;
  CHECK(formed / 1e8 > 1.5);  // Solar masses a year.
  CHECK(formed / 1e8 < 2.5);
  CHECK(std::ranges::equal(mass, born, [](double now, double then) { return now < then && now > 0.5 * then; }));

  const auto position = vectors(*spiral, gas), velocity = vectors(*spiral, gas, "v");
  std::vector<double> speeds;
  for (size_t i = 0; i < position.size(); ++i) {
    const double distance = glm::length(position[i]);
    if (std::abs(distance - 8) < 1) speeds.push_back(glm::cross(position[i], velocity[i]).z / distance);
  }
  CHECK(median(speeds) > 190);
  CHECK(median(speeds) < 230);
}

}  // namespace
}  // namespace hubble
