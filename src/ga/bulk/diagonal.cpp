#include "ga/bulk/diagonal.hpp"

#include <algorithm>
#include <cmath>

namespace hubble::ga {
namespace {

using Square = std::vector<std::vector<double>>;

void rotate(double& u, double& v, double cosine, double sine) {
  const double x = u;
  u = cosine * x + sine * v;
  v = cosine * v - sine * x;
}

// Jacobi's method. Leaves the eigenvalues on the diagonal, and returns the eigenvectors as columns.
Square make_diagonal(Square& g, double negligible) {
  const size_t n = g.size();
  Square q(n, std::vector<double>(n));
  for (size_t i = 0; i < n; ++i) q[i][i] = 1;
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = 0; i < n; ++i) {
      for (size_t j = i + 1; j < n; ++j) {
        if (std::abs(g[i][j]) <= negligible) continue;
        const double angle = 0.5 * std::atan(2 * g[i][j] / (g[i][i] - g[j][j]));
        const double cosine = std::cos(angle), sine = std::sin(angle);
        for (size_t k = 0; k < n; ++k) rotate(g[i][k], g[j][k], cosine, sine);
        for (size_t k = 0; k < n; ++k) rotate(g[k][i], g[k][j], cosine, sine);
        for (size_t k = 0; k < n; ++k) rotate(q[k][i], q[k][j], cosine, sine);
        g[i][j] = g[j][i] = 0;
        changed = true;
      }
    }
  }
  return q;
}

// Givens rotations that reduce an orthogonal matrix to signs, and so apply its transpose up to those signs.
std::vector<Turn> turns_of(Square q) {
  const int n = static_cast<int>(q.size());
  std::vector<Turn> turns;
  for (int column = 0; column < n; ++column) {
    for (int first = n - 2; first >= column; --first) {
      const double u = q[first][column], v = q[first + 1][column];
      if (std::abs(v) < 1e-18) continue;
      const Turn turn{first, u / std::hypot(u, v), v / std::hypot(u, v)};
      for (int k = 0; k < n; ++k) rotate(q[first][k], q[first + 1][k], turn.cosine, turn.sine);
      turns.push_back(turn);
    }
  }
  return turns;
}

}  // namespace

Blade Diagonal::null() const {
  Blade vectors = 0;
  for (int i = 0; i < dimensions(); ++i) vectors |= squares[i] == 0 ? 1U << i : 0;
  return vectors;
}

double Diagonal::pair_count() const {
  const int nulls = grade(null()), choices = contraction ? 3 : 4;
  return std::pow(choices, dimensions() - nulls) * std::pow(choices - 1, nulls);
}

template <class T>
std::vector<T> Diagonal::blade_squares() const {
  std::vector<double> products(size_t{1} << dimensions(), 1);
  for (Blade blade = 1; blade < products.size(); ++blade) {
    products[blade] = products[blade & (blade - 1)] * squares[std::countr_zero(blade)];
  }
  return {products.begin(), products.end()};
}
template std::vector<float> Diagonal::blade_squares() const;
template std::vector<double> Diagonal::blade_squares() const;

Diagonalised diagonalise(const Metric& metric, Product product) {
  const int n = metric.dimensions();
  Diagonalised result{{std::vector<double>(n), product == Product::inner}};
  if (product == Product::outer) return result;
  Square g(n, std::vector<double>(n));
  double largest = 0;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) largest = std::max(largest, std::abs(g[i][j] = metric(i, j)));
  }
  result.turns = turns_of(make_diagonal(g, 1e-20 * largest));
  for (int i = 0; i < n; ++i) result.diagonal.squares[i] = g[i][i];
  return result;
}

}  // namespace hubble::ga
