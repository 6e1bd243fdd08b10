// Seeded metrics and multivectors.
#pragma once

#include <algorithm>

#include "core/random.hpp"
#include "ga/multivector.hpp"

namespace hubble::ga {

inline Metric diagonal_metric(const std::vector<double>& squares) {
  const size_t n = squares.size();
  std::vector<double> entries(n * n);
  for (size_t i = 0; i < n; ++i) entries[i * n + i] = squares[i];
  return {static_cast<int>(n), entries};
}

// Each entry is zero with the given chance, so some of these are degenerate.
inline Metric random_metric(int n, Random& random, double zeros = 0.3) {
  std::vector<double> entries(static_cast<size_t>(n) * n);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j <= i; ++j)
      entries[i * n + j] = entries[j * n + i] = random.uniform() < zeros ? 0 : random.uniform(-1.5, 1.5);
  }
  return {n, entries};
}

inline Multivector random_multivector(const Algebra& algebra, Random& random) {
  Multivector a(algebra);
  for (Blade blade = 0; blade < a.size(); ++blade) a[blade] = random.uniform(-1, 1);
  return a;
}

// As a share of the largest expected coefficient, or of 1.
inline double difference(const Multivector& found, const Multivector& expected) {
  return (found - expected).largest() / std::max(1.0, expected.largest());
}

}  // namespace hubble::ga
