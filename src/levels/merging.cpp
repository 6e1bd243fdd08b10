#include "levels/merging.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace hubble::levels {
namespace {

using Members = std::span<const uint32_t>;

double unevenness_of(const Points& fine, Members members, double mean_h2, double per_amount) {
  if (!(mean_h2 > 0)) return 0;
  const double per_h2 = 1 / mean_h2;
  double sum = 0;
  for (const uint32_t member : members) {
    const Point& point = fine.points[member];
    sum += point.amount * per_amount * (point.h2 * per_h2) * (point.h2 * per_h2) * (1 + point.unevenness);
  }
  return std::max(sum - 1, 0.0);
}

// Offsets from the first member keep their digits, and leave a lone point just as it is.
Point merged_point(const Points& fine, Members members) {
  const Vec3 origin = fine.points[members[0]].position;
  double amount = 0, h2 = 0, scatter = 0;
  Vec3 first{0};
  for (const uint32_t member : members) {
    const Point& point = fine.points[member];
    const Vec3 offset = point.position - origin;
    amount += point.amount;
    first += point.amount * offset;
    h2 += point.amount * point.h2;
    scatter += point.amount * (point.scatter + glm::dot(offset, offset) * (1.0 / 3));
  }
  const double per_amount = 1 / amount;
  const Vec3 mean = first * per_amount;
  return {origin + mean, amount, h2 * per_amount, std::max(scatter * per_amount - glm::dot(mean, mean) / 3, 0.0),
          unevenness_of(fine, members, h2 * per_amount, per_amount)};
}

void add_mean(const Points& fine, Members members, Points& coarse) {
  const Point& merged = coarse.points.emplace_back(merged_point(fine, members));
  for (size_t k = 0; k < fine.width; ++k) {
    const double origin = fine.values_of(members[0])[k];
    double sum = 0;
    for (const uint32_t member : members) sum += fine.points[member].amount * (fine.values_of(member)[k] - origin);
    coarse.values.push_back(origin + sum / merged.amount);
  }
}

// The lower triangle L, row by row, for which L L^T is the covariance of the members' values (Cholesky).
void root_of_covariance(const Points& fine, Members members, std::span<const double> mean, double amount,
                        std::span<double> root) {
  const size_t width = fine.width;
  for (size_t row = 0; row < width; ++row) {
    for (size_t column = 0; column <= row; ++column) {
      double covariance = 0;
      for (const uint32_t member : members) {
        const std::span values = fine.values_of(member);
        covariance += fine.points[member].amount / amount * (values[row] - mean[row]) * (values[column] - mean[column]);
      }
      double rest = covariance;
      for (size_t k = 0; k < column; ++k) rest -= root[row * width + k] * root[column * width + k];
      if (column == row) {
        root[row * width + row] = rest > 1e-12 * covariance ? std::sqrt(rest) : 0;  // Less is rounding.
      } else {
        const double pivot = root[column * width + column];
        root[row * width + column] = pivot > 0 ? rest / pivot : 0;
      }
    }
  }
}

// A coordinate of a corner of the regular simplex whose corners have the mean 0 and the unit covariance (Helmert).
double simplex(size_t corners, size_t corner, size_t axis) {
  const auto rank = static_cast<double>(axis + 1);
  const double contrast = corner <= axis ? 1 : corner == axis + 1 ? -rank : 0;
  return contrast * std::sqrt(static_cast<double>(corners) / (rank * (rank + 1)));
}

void add_spread(const Points& fine, Members members, Points& coarse, std::vector<double>& room) {
  const size_t width = fine.width, corners = width + 1;
  add_mean(fine, members, coarse);
  room.assign(coarse.values.end() - width, coarse.values.end());
  room.resize(width + width * width);
  const std::span mean = std::span(room).first(width), root = std::span(room).subspan(width);
  Point point = coarse.points.back();
  root_of_covariance(fine, members, mean, point.amount, root);

  point.amount /= static_cast<double>(corners);
  coarse.points.pop_back();
  coarse.points.insert(coarse.points.end(), corners, point);
  coarse.values.resize(coarse.values.size() - width);
  for (size_t corner = 0; corner < corners; ++corner) {
    for (size_t row = 0; row < width; ++row) {
      double value = mean[row];
      for (size_t k = 0; k <= row; ++k) value += root[row * width + k] * simplex(corners, corner, k);
      coarse.values.push_back(value);
    }
  }
}

// The member keeps its own place, h and values.
void add_member(const Points& fine, uint32_t member, double amount, Points& coarse) {
  coarse.points.emplace_back(fine.points[member]).amount = amount;
  coarse.values.insert(coarse.values.end(), fine.values_of(member).begin(), fine.values_of(member).end());
}

double amount_of(const Points& fine, Members members) {
  double amount = 0;
  for (const uint32_t member : members) amount += fine.points[member].amount;
  return amount;
}

uint32_t largest_of(const Points& fine, Members members) {
  if (fine.width == 0) return members[0];
  return std::ranges::max(members, {}, [&](uint32_t member) { return fine.values_of(member)[0]; });
}

uint32_t any_of(const Points& fine, Members members, Random& random) {
  double left = random.uniform() * std::abs(amount_of(fine, members));
  for (const uint32_t member : members) {
    left -= std::abs(fine.points[member].amount);
    if (left <= 0) return member;
  }
  return members.back();
}

// A point that is far lighter than the usual one would vanish in a merger, and leave a hole in a map of means. So each
// factor of 64 below the median is a kind. Heavy ones are not set apart: a few would be merged across a great distance.
std::vector<uint8_t> kinds_by_weight(std::span<const Point> points) {
  std::vector<int> exponents(points.size());
  std::ranges::transform(points, exponents.begin(), [](const Point& point) { return std::ilogb(point.amount); });
  std::vector<int> sorted = exponents;
  std::ranges::nth_element(sorted, sorted.begin() + sorted.size() / 2);
  const int median = sorted[sorted.size() / 2];
  std::vector<uint8_t> kinds(points.size());
  std::ranges::transform(exponents, kinds.begin(), [&](int own) { return std::clamp((median - own) / 6, 0, 15); });
  return kinds;
}

}  // namespace

Points merge(const Points& fine, const Clusters& clusters, Merging merging) {
  Points coarse{.width = fine.width};
  coarse.points.reserve(clusters.size());
  coarse.values.reserve(clusters.size() * fine.width);
  Random random(4, fine.size());
  std::vector<double> room;
  for (size_t i = 0; i < clusters.size(); ++i) {
    const Members members = clusters[i];
    switch (merging) {
      case Merging::mean: add_mean(fine, members, coarse); break;
      case Merging::spread: add_spread(fine, members, coarse, room); break;
      case Merging::largest: add_member(fine, largest_of(fine, members), amount_of(fine, members), coarse); break;
      case Merging::any: add_member(fine, any_of(fine, members, random), amount_of(fine, members), coarse); break;
    }
  }
  return coarse;
}

Points coarsen(const Points& fine, Merging merging, size_t ratio) {
  const size_t a_cluster = ratio * (merging == Merging::spread ? fine.width + 1 : 1);
  const size_t count = std::max<size_t>(fine.size() / a_cluster, 1);
  if (fine.width == 0) return merge(fine, cluster(fine.points, count), merging);
  // A map of values is as bright where the amounts are small, so they must not decide where the clusters are fine.
  std::vector<Point> alike = fine.points;
  for (Point& point : alike) point.amount = std::copysign(1.0, point.amount);
  return merge(fine, cluster(alike, count, kinds_by_weight(fine.points)), merging);
}

}  // namespace hubble::levels
