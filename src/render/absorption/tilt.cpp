#include "render/absorption/tilt.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <glm/common.hpp>
#include <glm/ext/matrix_double2x2.hpp>
#include <glm/ext/vector_double2.hpp>
#include <glm/matrix.hpp>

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

// By least squares. `ridge` is added to the variances of x and y, and so flattens the slope of a small cloud.
Fit fit_plane(std::span<const Speck> specks, std::span<const double> weights, double ridge) {
  Fit fit;
  double total = 0;
  for (size_t i = 0; i < specks.size(); ++i) {
    fit.middle += weights[i] * Vec3{specks[i].x, specks[i].y, specks[i].z};
    total += weights[i];
  }
  fit.middle /= total;
  glm::dmat2 spread(ridge * total);
  Vec2 with_depth{0};
  for (size_t i = 0; i < specks.size(); ++i) {
    const Vec2 offset{specks[i].x - fit.middle.x, specks[i].y - fit.middle.y};
    spread += glm::outerProduct(weights[i] * offset, offset);
    with_depth += weights[i] * (specks[i].z - fit.middle.z) * offset;
  }
  fit.slope = glm::inverse(spread / total) * (with_depth / total);
  return fit;
}

// Each round gives less weight to what lies far from the last plane, such as a satellite or a halo.
Vec2 slope_of(std::span<const Speck> specks, double ridge, double least_scatter) {
  constexpr int rounds = 6;
  std::vector<double> weights(specks.size());
  std::ranges::transform(specks, weights.begin(), &Speck::amount);
  Fit fit = fit_plane(specks, weights, ridge);
  for (int round = 1; round < rounds; ++round) {
    double missed = 0, total = 0;
    for (size_t i = 0; i < specks.size(); ++i) {
      missed += weights[i] * std::abs(fit.miss(specks[i]));
      total += weights[i];
    }
    const double per_scatter = 1 / (2 * missed / total + least_scatter);
    for (size_t i = 0; i < specks.size(); ++i) {
      const double miss = fit.miss(specks[i]) * per_scatter;
      weights[i] = specks[i].amount / ((1 + miss * miss) * (1 + miss * miss));
    }
    fit = fit_plane(specks, weights, ridge);
  }
  return fit.slope;
}

// The typical depth over which a sixteenth of the amount lies. Unlike a variance, it is small for two thin discs.
double thickness_of(std::span<const Speck> specks, Vec2 slope, double least) {
  constexpr int parts = 16;
  std::vector<std::pair<double, double>> heights;
  heights.reserve(specks.size());
  double total = 0;
  for (const Speck& speck : specks) {
    heights.emplace_back(speck.z - slope.x * speck.x - slope.y * speck.y, speck.amount);
    total += speck.amount;
  }
  std::ranges::sort(heights);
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
  double logs = 0, total = 0;
  for (const Speck& speck : specks) {
    logs += speck.amount * std::log(speck.h + 1e-3F);
    total += speck.amount;
  }
  return std::exp(logs / total);
}

}  // namespace

std::array<float, 2> tilt_for(std::span<const Speck> dust, int planes) {
  // Untilted planes are about a sixth of planes to a standard deviation. The ridge weighs that against kernels' rims.
  const double h = typical_h(dust), blur = h * planes / 6;
  Vec2 slope = slope_of(dust, blur * blur + 1, h);
  slope /= std::max(1.0, glm::length(slope) / steepest);
  const double thinning = thickness_of(dust, Vec2{0}, h / 100) / thickness_of(dust, slope, h / 100);
  slope *= glm::smoothstep(1.0, 1.6, thinning);
  if (!std::isfinite(slope.x + slope.y)) return {};
  return {static_cast<float>(slope.x), static_cast<float>(slope.y)};
}

}  // namespace hubble
