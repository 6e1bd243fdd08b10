// One multivector, in double precision. For many, see ga/bulk/products.hpp.
#pragma once

#include <span>
#include <vector>

#include "ga/algebra.hpp"

namespace hubble::ga {

class Multivector {
 public:
  explicit Multivector(const Algebra& algebra, double weight = 0, Blade blade = 0);
  Multivector(const Algebra& algebra, std::span<const double> in_grade_order);

  const Algebra& algebra() const { return algebra_; }
  size_t size() const { return coefficients_.size(); }
  double operator[](Blade blade) const { return coefficients_[blade]; }
  double& operator[](Blade blade) { return coefficients_[blade]; }
  std::vector<double> in_grade_order() const;

  Multivector part(int grade) const;
  bool has_only(int grade) const;
  double largest() const;  // Of the coefficients' sizes; NaN if any is.

 private:
  Algebra algebra_;
  std::vector<double> coefficients_;
};

Multivector multiply(Product product, const Multivector& a, const Multivector& b);
inline Multivector operator*(const Multivector& a, const Multivector& b) { return multiply(Product::geometric, a, b); }
inline Multivector outer(const Multivector& a, const Multivector& b) { return multiply(Product::outer, a, b); }
inline Multivector inner(const Multivector& a, const Multivector& b) { return multiply(Product::inner, a, b); }

Multivector operator+(Multivector a, const Multivector& b);
Multivector operator-(Multivector a, const Multivector& b);
Multivector operator*(double factor, Multivector a);

Multivector reverse(Multivector a);
Multivector involute(Multivector a);  // Negates the odd grades.

// Of a versor: a product of vectors that are not null.
bool is_odd(const Multivector& versor);
Multivector inverse(const Multivector& versor);
// V X V^-1, with X involuted if V is odd. The versor B A applies A first.
Multivector sandwich(const Multivector& versor, const Multivector& x);

// The exponential series. Of a bivector, simple or not, it is a rotor.
Multivector exp(const Multivector& a);

}  // namespace hubble::ga
