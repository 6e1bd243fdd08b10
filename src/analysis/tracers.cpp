#include "analysis/tracers.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "analysis/center.hpp"
#include "analysis/patch.hpp"
#include "analysis/sphere.hpp"
#include "core/error.hpp"

namespace hubble {
namespace {

using namespace analysis;

constexpr uint64_t fewest_tracers = 32;
constexpr uint64_t most_tracers = 500;

// In an order that does not depend on the ranks.
std::vector<Vec3> gathered_positions(const Subject& subject) {
  const Patches patches(subject, {}, "Following the halo");
  const auto visit = [&](const Patch& patch, std::vector<Vec3>& positions) {
    patch.for_each_within({Vec3{0}, infinity}, Vec3{0}, [&](size_t, Vec3 at, double) { positions.push_back(at); });
  };
  std::vector<Vec3> mine, all;
  subject.world().together([&] {
    for (const auto& some : patches.tally(all, visit)) mine.insert(mine.end(), some.begin(), some.end());
  });
  for (const auto& some : subject.world().all_gather(mine)) all.insert(all.end(), some.begin(), some.end());
  std::ranges::sort(all, {}, [](Vec3 at) { return std::tuple(at.x, at.y, at.z); });
  return all;
}

// The distance within which a third of the points lie.
double inner_radius(std::span<const Vec3> points, Vec3 center, Vec3 period) {
  std::vector<double> distances;
  distances.reserve(points.size());
  for (const Vec3& point : points) distances.push_back(glm::length(wrap(point - center, period)));
  const auto third = distances.begin() + std::ssize(distances) / 3;
  std::ranges::nth_element(distances, third);
  return *third;
}

// A weighted mean, repeated until it is steady, from the point that has the others most closely about it.
Vec3 mode_of_points(std::span<const Vec3> points, Vec3 period) {
  std::vector<double> radii;
  radii.reserve(points.size());
  for (const Vec3& point : points) radii.push_back(inner_radius(points, point, period));
  Vec3 center = points[std::ranges::min_element(radii) - radii.begin()];
  for (int round = 0; round < 50; ++round) {
    const double scale = 2 * inner_radius(points, center, period);
    if (!(scale > 0)) break;
    Vec3 sum{0};
    double weights = 0;
    for (const Vec3& point : points) {
      const Vec3 offset = wrap(point - center, period) / scale;
      const double weight = std::pow(1 + glm::dot(offset, offset), -3);
      sum += weight * offset;
      weights += weight;
    }
    center += scale * sum / weights;
  }
  return center;
}

}  // namespace

std::vector<int64_t> innermost_ids(const Subject& subject, Sphere object) {
  Subject inside = subject;
  inside.scope = object;
  const auto count_within = [&](double radius) { return measure_sphere(inside, {object.center, radius}).count(); };
  const uint64_t wanted = std::clamp(count_within(object.radius) / 10, fewest_tracers, most_tracers);
  double low = 0, high = object.radius;
  for (int round = 0; round < 16; ++round) {
    const double middle = (low + high) / 2;
    (count_within(middle) < wanted ? low : high) = middle;
  }
  std::vector<int64_t> ids = ids_within(inside, {object.center, high});
  ids.resize(std::min<size_t>(ids.size(), 4 * most_tracers));  // Very many may lie at one point.
  return ids;
}

Vec3 center_of_tracers(const Subject& subject, const Marks& marks) {
  if (subject.pager == nullptr) marks.apply(subject.shard, {});
  const std::vector<Vec3> positions = gathered_positions(subject.with(only_marked({})));
  if (positions.empty()) {
    throw usage_error("{}: has none of the particles of the halo's core", subject.shard.snapshot().info().path);
  }
  return into_box(subject, mode_of_points(positions, subject.period));
}

}  // namespace hubble
