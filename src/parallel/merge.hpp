// How two partial maps of the same view become one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>

namespace hubble {

enum class Merge {
  sum,       // One plane. Empty is 0.
  sum_pair,  // The sums of weight x quantity (any sign), then of weight. Empty is 0 in both.
  max,       // One plane. Empty is minus infinity.
  nearest,  // Value, then depth: the larger depth wins, and in a tie the larger value. Empty is minus infinity in both.
};

constexpr int plane_count(Merge rule) { return rule == Merge::sum_pair || rule == Merge::nearest ? 2 : 1; }

constexpr float empty_value(Merge rule) {
  return rule == Merge::max || rule == Merge::nearest ? -std::numeric_limits<float>::infinity() : 0;
}

template <class T>
struct PlanesOf {
  std::span<T> first;
  std::span<T> second;  // Empty where the rule has one plane.

  // At most `count` pixels, from `begin` on.
  PlanesOf part(size_t begin, size_t count) const {
    count = std::min(count, first.size() - begin);
    return {first.subspan(begin, count), second.empty() ? second : second.subspan(begin, count)};
  }
};
using Planes = PlanesOf<float>;
using ConstPlanes = PlanesOf<const float>;

void merge(Merge rule, Planes into, ConstPlanes from);

}  // namespace hubble
