// The curves on which particles move from their own output (s = 0) to the other (s = 1).
#pragma once

#include <array>
#include <span>

#include "core/progress.hpp"
#include "series/link.hpp"
#include "series/pool.hpp"

namespace hubble::series {

// Where some of a pool's particles are in the other output.
struct Partners {
  const Link& link;
  const Pool& pool;
};

// Hermite's cubic as x(s) = x(0) + s chord + s (1 - s)^2 start - s^2 (1 - s) end. `start` and `end` are what dx/ds
// exceeds the chord by at the two ends: they are small, so the bounds of a cell stay tight.
class Paths {
 public:
  static constexpr size_t terms = 3;
  static std::array<double, terms> weights(double s) { return {s, s * (1 - s) * (1 - s), -s * s * (1 - s)}; }

  // Collective. A particle with no partner moves on with its velocity. The progress advances by a step an axis.
  Paths(const Pool& own, const SnapshotInfo& other, std::span<const Partners> partners, Vec3 period,
        Progress& progress);

  // The share of the paired particles, on all ranks, that turn too far between the outputs for a cubic to follow.
  // Their own paths are straightened.
  double doubtful() const { return doubtful_; }
  // Where velocities say little: keeps each particle near its chord, and those with no partner in their place.
  void restrain();

  double unit() const { return unit_; }  // Of the terms: a power of two that lets floats hold them.
  Buffer<float> take(size_t term, int axis) { return std::move(terms_.at(term).at(axis)); }

 private:
  Vec3 at(size_t term, size_t i) const { return {terms_[term][0][i], terms_[term][1][i], terms_[term][2][i]}; }

  std::array<std::array<Buffer<float>, 3>, terms> terms_;
  std::vector<char> paired_;
  double doubtful_ = 0;
  double unit_ = 1;
};

}  // namespace hubble::series
