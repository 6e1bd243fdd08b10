// A product as one sum for each output coefficient, after Schwinn, Goerlitz and Hildenbrand, "Geometric Algebra
// Computing on the CUDA Platform".
#pragma once

#include <cstdint>
#include <vector>

#include "ga/blades.hpp"
#include "ga/metric.hpp"

namespace hubble::ga {

using Grades = uint32_t;  // Bit k stands for grade k.
inline constexpr Grades all_grades = ~0U, even_grades = 0x55555555, odd_grades = ~even_grades;

// The grades that the operands may have, and those wanted of the result.
struct Shape {
  Grades a = all_grades;
  Grades b = all_grades;
  Grades c = all_grades;
};

// A summand +-a[i] * b[j], packed into one word.
struct Summand {
  static constexpr int index_bits = 15;
  uint32_t word = 0;

  static constexpr Summand of(bool negative, uint32_t i, uint32_t j) {
    return {static_cast<uint32_t>(negative) << 31 | i << index_bits | j};
  }
  HUBBLE_ANYWHERE bool negative() const { return word >> 31 != 0; }
  HUBBLE_ANYWHERE uint32_t i() const { return word >> index_bits & ((1U << index_bits) - 1); }
  HUBBLE_ANYWHERE uint32_t j() const { return word & ((1U << index_bits) - 1); }
};

struct Table {
  // The blades that each array holds, in grade order. Of the result's, grades that must be zero are left out, unless
  // the operands have all grades.
  std::vector<Blade> a, b, c;
  std::vector<uint32_t> offsets;  // c[k] owns the summands from offsets[k] to offsets[k + 1], sorted by i, then j.
  std::vector<Summand> summands;
  std::vector<double> weights;  // The summands' sizes; empty if all are 1.
};

// At least as many as the table has, and just as many for dense operands and a diagonal metric.
double summand_bound(const Metric& metric, Product product, Shape shape = {});

Table make_table(const Metric& metric, Product product, Shape shape = {});  // Refuses one that would not fit.

}  // namespace hubble::ga
