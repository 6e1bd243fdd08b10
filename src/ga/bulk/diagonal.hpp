// Products of orthogonal vectors, which need no table, and the change of basis that makes any metric diagonal.
#pragma once

#include <vector>

#include "ga/blades.hpp"
#include "ga/metric.hpp"

namespace hubble::ga {

// The pairs of blades whose product is a multiple of the blade c: b = fixed(c) | any blade of free(c), and a = b ^ c.
template <class T>
struct Pairs {
  bool contraction = false;
  Blade all = 0;
  Blade null = 0;
  const T* squares = nullptr;  // For each blade, the product of its vectors' squares.

  HUBBLE_ANYWHERE Blade fixed(Blade c) const { return contraction ? c : 0; }
  HUBBLE_ANYWHERE Blade free(Blade c) const { return (all & ~c & ~null) | (contraction ? 0 : c); }
  HUBBLE_ANYWHERE T weight(Blade a, Blade b) const { return product_negates(a, b) ? -squares[a & b] : squares[a & b]; }
};

// The geometric product or the left contraction. The outer product is the geometric product of null vectors.
struct Diagonal {
  std::vector<double> squares;
  bool contraction = false;

  int dimensions() const { return static_cast<int>(squares.size()); }
  Blade null() const;
  double pair_count() const;

  template <class T>
  std::vector<T> blade_squares() const;
  template <class T>
  Pairs<T> pairs(const T* blade_squares) const {
    return {contraction, (1U << dimensions()) - 1, null(), blade_squares};
  }
};

// A rotation in the plane of the vectors `first` and `first + 1`. They are neighbours, so no blade changes its sign.
struct Turn {
  int first = 0;
  double cosine = 1;
  double sine = 0;

  // Turns one pair of a row's coefficients, of which there are 2^n / 4.
  template <class T>
  HUBBLE_ANYWHERE void apply(Blade pair, const uint32_t* positions, T* row) const {
    const Blade below = pair & ((1U << first) - 1), others = below | (pair ^ below) << 2;
    T &u = row[positions[others | 1U << first]], &v = row[positions[others | 2U << first]];
    const double x = u, y = v;
    u = static_cast<T>(cosine * x + sine * y);
    v = static_cast<T>(cosine * y - sine * x);
  }
};

struct Diagonalised {
  Diagonal diagonal;
  std::vector<Turn> turns;  // Take coefficients to the orthogonal basis.
};

Diagonalised diagonalise(const Metric& metric, Product product);

}  // namespace hubble::ga
