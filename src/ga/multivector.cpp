#include "ga/multivector.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace hubble::ga {
namespace {

Multivector negated_where(Multivector a, bool (*negates)(Blade)) {
  for (Blade blade = 0; blade < a.size(); ++blade) {
    if (negates(blade)) a[blade] = -a[blade];
  }
  return a;
}

// Bounds how much multiplying by `a` can grow the sum of any multivector's coefficients.
double growth_bound(const Multivector& a) {
  double bound = 0;
  for (Blade b = 0; b < a.size(); ++b) {
    if (a[b] == 0) continue;
    std::vector<double> growth(a.size());
    a.algebra().for_each_term(Product::geometric, b, [&](Blade x, Term term) { growth[x] += std::abs(term.weight); });
    bound += std::abs(a[b]) * std::ranges::max(growth);
  }
  return bound;
}

}  // namespace

Multivector::Multivector(const Algebra& algebra, double weight, Blade blade)
    : algebra_(algebra), coefficients_(algebra.size()) {
  coefficients_.at(blade) = weight;
}

Multivector::Multivector(const Algebra& algebra, std::span<const double> in_grade_order) : Multivector(algebra) {
  HUBBLE_CHECK(in_grade_order.size() == size(), "{} coefficients for {} blades", in_grade_order.size(), size());
  const std::vector<Blade> order = grade_order(algebra.dimensions());
  for (size_t i = 0; i < size(); ++i) coefficients_[order[i]] = in_grade_order[i];
}

std::vector<double> Multivector::in_grade_order() const {
  std::vector<double> values;
  values.reserve(size());
  for (const Blade blade : grade_order(algebra_.dimensions())) values.push_back(coefficients_[blade]);
  return values;
}

Multivector Multivector::part(int wanted) const {
  Multivector result(algebra_);
  for (Blade blade = 0; blade < size(); ++blade) {
    if (grade(blade) == wanted) result[blade] = coefficients_[blade];
  }
  return result;
}

bool Multivector::has_only(int wanted) const { return (*this - part(wanted)).largest() == 0; }

double Multivector::largest() const {
  double most = 0;
  for (const double value : coefficients_) {
    if (std::isnan(value)) return value;
    most = std::max(most, std::abs(value));
  }
  return most;
}

Multivector multiply(Product product, const Multivector& a, const Multivector& b) {
  HUBBLE_CHECK(a.algebra().metric() == b.algebra().metric(), "operands of two algebras");
  Multivector c(a.algebra());
  for (Blade j = 0; j < b.size(); ++j) {
    if (b[j] == 0) continue;
    a.algebra().for_each_term(product, j, [&](Blade i, Term term) { c[term.blade] += term.weight * a[i] * b[j]; });
  }
  return c;
}

Multivector operator+(Multivector a, const Multivector& b) {
  HUBBLE_CHECK(a.algebra().metric() == b.algebra().metric(), "operands of two algebras");
  for (Blade blade = 0; blade < a.size(); ++blade) a[blade] += b[blade];
  return a;
}

Multivector operator-(Multivector a, const Multivector& b) { return std::move(a) + -1 * b; }

Multivector operator*(double factor, Multivector a) {
  for (Blade blade = 0; blade < a.size(); ++blade) a[blade] *= factor;
  return a;
}

Multivector reverse(Multivector a) { return negated_where(std::move(a), reverse_negates); }
Multivector involute(Multivector a) { return negated_where(std::move(a), is_odd); }

bool is_odd(const Multivector& versor) {
  const Multivector flipped = involute(versor);
  return (versor - flipped).largest() > (versor + flipped).largest();
}

Multivector inverse(const Multivector& versor) {
  const Multivector reversed = reverse(versor);
  return 1 / (versor * reversed)[0] * reversed;
}

Multivector sandwich(const Multivector& versor, const Multivector& x) {
  return versor * (is_odd(versor) ? involute(x) : x) * inverse(versor);
}

// Scaling and squaring. It carries exp - 1, so that a small part beside a large one keeps its digits.
Multivector exp(const Multivector& a) {
  const double bound = growth_bound(a);
  if (!std::isfinite(bound)) return Multivector(a.algebra(), std::nan(""));
  const int halvings = bound > 0.25 ? std::ilogb(bound) + 3 : 0;
  const Multivector small = std::ldexp(1.0, -halvings) * a;
  Multivector sum = small, term = small;
  for (int order = 2; order <= 13; ++order) {  // 0.25^13 / 14! is below rounding.
    term = 1.0 / order * (term * small);
    sum = sum + term;
  }
  for (int i = 0; i < halvings; ++i) sum = 2 * sum + sum * sum;
  sum[0] += 1;
  return sum;
}

}  // namespace hubble::ga
