#include "render/absorption/tilt.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include <glm/common.hpp>
#include <glm/ext/matrix_double2x2.hpp>
#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/vector_double2.hpp>
#include <glm/matrix.hpp>

#include "core/radix_sort.hpp"
#include "core/threads.hpp"

namespace hubble {
namespace {

using Vec2 = glm::dvec2;

// A kernel lies in the plane of its centre, so a tilt misplaces its rim by that times its size. A disc that is steeper
// than this is deep along each ray anyway.
constexpr double steepest = 5;

struct Fit {
  Vec3 middle{0};
  Vec2 slope{0};

  double miss(const Speck& speck) const {
    return speck.z - middle.z - glm::dot(slope, Vec2{speck.x - middle.x, speck.y - middle.y});
  }
};

// A speck weighs its amount, and less the more it misses a plane.
struct Weighting {
  Fit plane;
  double per_scatter = 0;

  double of(const Speck& speck) const {
    const double miss = plane.miss(speck) * per_scatter;
    return speck.amount / ((1 + miss * miss) * (1 + miss * miss));
  }
};

// Adds up term(speck), which is a vector or a matrix. The order of the additions does not depend on the threads.
template <class Term>
auto sum_over(std::span<const Speck> specks, Term term) {
  using Sum = decltype(term(specks[0]));
  constexpr size_t grain = 1024;
  std::vector<Sum> sums(specks.size() / grain + 1, Sum(0));
  parallel_ranges(specks.size(), grain, [&](size_t begin, size_t end, int) {
    sums[begin / grain] = std::transform_reduce(&specks[begin], specks.data() + end, Sum(0), std::plus(), term);
  });
  return std::accumulate(sums.begin(), sums.end(), Sum(0));
}

template <class Value>
double mean_over(std::span<const Speck> specks, const Weighting& weighting, Value value_of) {
  const Vec2 sums =
      sum_over(specks, [&](const Speck& speck) { return weighting.of(speck) * Vec2{value_of(speck), 1}; });
  return sums.x / sums.y;
}

// By least squares, with sums that are taken about a place `near` the middle. `ridge` is added to the variances of x
// and y, and so flattens the slope of a small cloud.
Fit fit_plane(std::span<const Speck> specks, Vec3 near, double ridge, const Weighting& weighting) {
  const glm::dmat4 sums = sum_over(specks, [&](const Speck& speck) {
    const glm::dvec4 offset{Vec3{speck.x, speck.y, speck.z} - near, 1};
    return glm::outerProduct(weighting.of(speck) * offset, offset);
  });
  const glm::dmat4 means = sums / sums[3][3];
  const Vec3 shift(means[3]);
  const glm::dmat3 spread = glm::dmat3(means) - glm::outerProduct(shift, shift);
  return {near + shift, glm::inverse(glm::dmat2(spread) + glm::dmat2(ridge)) * Vec2(spread[2])};
}

// Each round gives less weight to what lies far from the last plane, such as a satellite or a halo.
Vec2 slope_of(std::span<const Speck> specks, double ridge, double least_scatter) {
  constexpr int rounds = 6;
  Weighting weighting;
  Fit fit = fit_plane(specks, {specks[0].x, specks[0].y, specks[0].z}, ridge, weighting);
  for (int round = 1; round < rounds; ++round) {
    const double missed = mean_over(specks, weighting, [&](const Speck& speck) { return std::abs(fit.miss(speck)); });
    weighting = {fit, 1 / (2 * missed + least_scatter)};
    fit = fit_plane(specks, fit.middle, ridge, weighting);
  }
  return fit.slope;
}

// The typical depth over which a sixteenth of the amount lies. Unlike a variance, it is small for two thin discs.
double thickness_of(std::span<const Speck> specks, Vec2 slope, double least) {
  constexpr int parts = 16;
  std::vector<std::pair<float, double>> heights;
  heights.reserve(specks.size());
  double total = 0;
  for (const Speck& speck : specks) {
    heights.emplace_back(static_cast<float>(speck.z - slope.x * speck.x - slope.y * speck.y), speck.amount);
    total += speck.amount;
  }
  radix_sort(heights, [](const auto& one) { return one.first; });
  double logs = 0, passed = heights[0].second, last = 0;
  size_t at = 0;
  for (int part = 0; part < parts; ++part) {
    while (at + 1 < heights.size() && passed < total * (part + 0.5) / parts) passed += heights[++at].second;
    if (part > 0) logs += std::log(heights[at].first - last + least);
    last = heights[at].first;
  }
  return std::exp(logs / (parts - 1));
}

// The geometric mean, by amount.
double typical_h(std::span<const Speck> specks) {
  return std::exp(mean_over(specks, {}, [](const Speck& speck) { return std::log(speck.h + 1e-3F); }));
}

}  // namespace

std::array<float, 2> tilt_for(std::span<const Speck> dust, int planes) {
  // Untilted planes are about a sixth of planes to a standard deviation. The ridge weighs that against kernels' rims.
  const double h = typical_h(dust), blur = h * planes / 6;
  Vec2 slope = slope_of(dust, blur * blur + 1, h);
  slope /= std::max(1.0, glm::length(slope) / steepest);
  std::array<double, 2> thickness{};  // Without the slope, and with it.
  parallel_for(2, [&](size_t i, int) { thickness.at(i) = thickness_of(dust, i == 0 ? Vec2{0} : slope, h / 100); });
  slope *= glm::smoothstep(1.0, 1.6, thickness[0] / thickness[1]);
  if (!std::isfinite(slope.x + slope.y)) return {};
  return {static_cast<float>(slope.x), static_cast<float>(slope.y)};
}

}  // namespace hubble
