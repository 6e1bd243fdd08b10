// How two partial maps of the same view become one. A map is any number of planes, each with one float for a pixel.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>

namespace hubble {

enum class Merge {
  sum,  // Each plane is added to its like.
  max,  // Each plane keeps the larger value.
  // The last plane is a depth, and the pixel with the larger depth keeps all its planes. A tie goes to the larger value
  // in the first plane where they differ, so that the order of merging does not matter.
  nearest,
  // The three planes are the standard deviation, the mean and the weight of some values. Floats keep these well where
  // they would lose a small spread in the sum of the squares.
  moments,
};

// Whether a plane can be merged without looking at the others.
constexpr bool merges_planes_apart(Merge rule) { return rule == Merge::sum || rule == Merge::max; }

// What every plane holds in a pixel that no particle has reached.
constexpr float empty_value(Merge rule) {
  return rule == Merge::sum || rule == Merge::moments ? 0 : -std::numeric_limits<float>::infinity();
}

template <class Real>
struct Moments {
  Real variance = 0;
  Real mean = 0;
  Real weight = 0;
};

// Those of two sets of values together (Chan, Golub and LeVeque 1979).
template <class Real>
constexpr Moments<Real> pooled(const Moments<Real>& a, const Moments<Real>& b) {
  const Real weight = a.weight + b.weight;
  if (weight == 0) return {};
  const Real of_a = a.weight / weight, of_b = b.weight / weight, apart = b.mean - a.mean;
  const Real variance = of_a * a.variance + of_b * b.variance + of_a * of_b * apart * apart;
  return {variance > 0 ? variance : 0, of_a * a.mean + of_b * b.mean, weight};
}

// A view of `count` planes of equal length. It owns nothing.
template <class T>
struct PlanesOf {
  T* data = nullptr;
  int count = 0;
  size_t pixels = 0;
  size_t stride = pixels;  // The floats from the start of one plane to the start of the next.

  std::span<T> operator[](int plane) const { return {data + plane * stride, pixels}; }
  // Some of the planes, from `first` on.
  PlanesOf slice(int first, int planes) const { return {data + first * stride, planes, pixels, stride}; }
  // At most `most` pixels of every plane, from `begin` on.
  PlanesOf part(size_t begin, size_t most) const {
    return {data + begin, count, std::min(most, pixels - begin), stride};
  }
  operator PlanesOf<const T>() const { return {data, count, pixels, stride}; }
};
using Planes = PlanesOf<float>;
using ConstPlanes = PlanesOf<const float>;

void merge(Merge rule, Planes into, ConstPlanes from);
void fill_empty(Merge rule, Planes planes);

}  // namespace hubble
