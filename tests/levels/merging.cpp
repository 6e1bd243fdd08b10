// Clusters, merged points and the choice of blocks, with no renderer.
#include "levels/merging.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/random.hpp"
#include "levels/branch.hpp"
#include "levels/choice.hpp"
#include "support/support.hpp"

namespace hubble::levels {
namespace {

using doctest::Approx;

// A clump far from the origin, with three values that are correlated.
Points clump(size_t count, uint64_t seed, Vec3 center = Vec3{1e6}) {
  Random random(seed);
  Points points{.width = 3};
  for (size_t i = 0; i < count; ++i) {
    points.points.push_back({center + std::pow(random.uniform(), 3) * random.direction(), random.uniform(1, 9), 1e-4});
    const double shared = random.normal();
    points.values.insert(points.values.end(), {100 + shared, shared + random.normal(), 7});
  }
  return points;
}

template <class Term>
double sum_over(const Points& points, Term term) {
  double sum = 0;
  for (size_t i = 0; i < points.size(); ++i)
    sum += points.points[i].amount * term(points.points[i], points.values_of(i));
  return sum;
}

TEST_CASE("each point is in one cluster, whatever the points, and signs do not mix") {
  for (const size_t count : {1, 2, 7, 1000}) {
    for (const bool coincide : {false, true}) {
      Points points = clump(count, count);
      for (size_t i = 0; i < count; ++i) {
        if (coincide) points.points[i].position = Vec3{i % 2 * 1.0};
        points.points[i].amount *= i % 3 == 1 ? -1e-40 : 1;
      }
      for (const size_t wanted : {size_t{1}, (count + 3) / 4, count}) {
        Clusters clusters = cluster(points.points, wanted);
        CHECK(clusters.size() == std::max<size_t>(wanted, count > 1 ? 2 : 1));
        for (size_t i = 0; i < clusters.size(); ++i) {
          std::set<bool> signs;
          for (const uint32_t member : clusters[i]) signs.insert(points.points[member].amount > 0);
          REQUIRE(signs.size() == 1);
        }
        std::vector<uint32_t> all(count);
        std::iota(all.begin(), all.end(), 0);
        std::ranges::sort(clusters.members);
        CHECK(clusters.members == all);
      }
    }
  }
}

TEST_CASE("merging keeps the mass, the centre, the spread and the values' moments") {
  const Points fine = clump(5000, 1);
  for (const Merging merging : {Merging::mean, Merging::spread}) {
    const Points coarse = coarsen(coarsen(fine, merging), merging);
    CHECK(coarse.size() == Approx(5000.0 / 16).epsilon(0.01));
    const auto check = [&](auto term) { CHECK(sum_over(coarse, term) == Approx(sum_over(fine, term)).epsilon(1e-7)); };
    check([](const Point&, auto) { return 1.0; });
    check([](const Point& point, auto) { return point.position.y - 1e6 + 1; });
    check([](const Point& point, auto) { return std::pow(glm::length(point.position - 1e6), 2) + 3 * point.scatter; });
    check([](const Point& point, auto) { return point.h2; });
    for (size_t j = 0; j < 3; ++j) {
      check([&](const Point&, auto values) { return values[j]; });
      for (size_t k = 0; merging == Merging::spread && k <= j; ++k)
        check([&](const Point&, auto values) { return values[j] * values[k]; });
    }
  }
}

TEST_CASE("the largest value survives at its own place") {
  const Points fine = clump(5000, 2), coarse = coarsen(coarsen(fine, Merging::largest), Merging::largest);
  const auto place_of_largest = [](const Points& points) {
    return points.points[(std::ranges::max_element(points.values) - points.values.begin()) / 3].position;
  };
  CHECK(place_of_largest(coarse) == place_of_largest(fine));
}

// A row of 40 cells.
struct Row final : BlockStore, BlockTree {
  Row() {
    Branch all;
    for (uint64_t cell = 0; cell < 40; ++cell) all.join({clump(1500, cell, {2.0 * cell, 0, 0}), cell, *this}, *this);
    top = std::move(all).finish(*this);
  }

  Points coarsen(const Points& fine) override { return levels::coarsen(fine, Merging::mean); }
  uint64_t keep_points(const Points& /*merged*/) override { return 0; }
  uint64_t keep_blocks(std::span<const Block> siblings) override {
    blocks.insert(blocks.end(), siblings.begin(), siblings.end());
    return blocks.size() - siblings.size();
  }
  uint64_t root() const override { return top; }
  const Block& block(uint64_t number) const override { return blocks.at(number); }
  bool is_at_hand(uint64_t number) const override { return has_cells || !blocks.at(number).is_real(); }

  Choice choose(double budget, double from_x = -infinity) const {
    const auto look_at = [&](const Block& one) {
      return Look{one.box.high.x >= from_x ? 1.0 : 0.0, urgency_of(one, 0.01, true, 1)};
    };
    return choose_blocks(std::array<const BlockTree*, 1>{this}, look_at, budget);
  }

  std::vector<Block> blocks;
  uint64_t top = 0;
  bool has_cells = true;
};

uint64_t particles_of(const Choice& choice) {
  uint64_t particles = 0;
  for (const Chosen& chosen : choice.drawn) particles += chosen.block->particles;
  return particles;
}

TEST_CASE("a choice stands for each particle once, within its budget") {
  Row row;
  for (const double budget : {100, 3000, 20'000, 59'999, 60'000}) {
    const Choice choice = row.choose(budget);
    CHECK(particles_of(choice) == 60'000);
    CHECK(choice.count <= budget);
    CHECK(choice.count > budget / 5);
    CHECK(choice.is_exact() == (budget == 60'000));
  }
  const Choice zoomed = row.choose(20'000, 75);
  CHECK(zoomed.is_exact());
  CHECK(particles_of(zoomed) == 3000);

  row.has_cells = false;
  const Choice waiting = row.choose(60'000);
  CHECK(particles_of(waiting) == 60'000);
  CHECK(std::ranges::none_of(waiting.drawn, [](const Chosen& chosen) { return chosen.block->is_real(); }));
  CHECK_FALSE(waiting.wanted.empty());
}

}  // namespace
}  // namespace hubble::levels
