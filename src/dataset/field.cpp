#include "dataset/field.hpp"

#include <algorithm>
#include <cmath>

#include <bit>
#include <limits>
#include "core/error.hpp"
#include "expression/precision.hpp"

namespace hubble {
namespace {

bool is_power_of_two(double value) { return std::bit_cast<uint64_t>(value) << 12 == 0; }

}  // namespace

bool Field::operator==(const Field& other) const {
  return terms_ == other.terms_ && (offset_ == other.offset_ || (std::isnan(offset_) && std::isnan(other.offset_)));
}

Field& Field::add(const ColumnPtr& column, double factor) {
  if (factor == 0) return *this;
  if (column->is_constant()) {
    offset_ += factor * column->constant();
  } else {
    HUBBLE_CHECK(terms_.size() < most_terms, "{} terms", terms_.size());
    terms_.push_back({column, factor});
  }
  return *this;
}

Field& Field::add(const Field& other, double factor) {
  if (factor != 0) offset_ += factor * other.offset_;
  for (const Term& term : other.terms_) add(term.column, factor * term.factor);
  return *this;
}

void Field::read(size_t first, std::span<double> values) const {
  if (terms_.size() == 1 && !terms_[0].column->is_wide())
    return expression::widen(terms_[0].column->values().data() + first, terms_[0].factor, offset_, values);
  std::ranges::fill(values, offset_);
  add_terms(first, values);
}

void Field::add_terms(size_t first, std::span<double> values) const {
  for (const auto& [column, factor] : terms_) {
    if (column->is_wide()) {
      for (size_t i = 0; i < values.size(); ++i) values[i] += factor * (*column)[first + i];
    } else {
      const float* floats = column->values().data() + first;
      const double multiple = factor;  // A copy, which no value can be.
      for (size_t i = 0; i < values.size(); ++i) values[i] += multiple * floats[i];
    }
  }
}

Interval Field::bounds(size_t cell) const {
  Interval bounds{offset_, offset_};
  double magnitude = std::abs(offset_);
  for (const Term& term : terms_) {
    const Summary& summary = term.column->summary(cell);
    const double a = term.factor * summary.low, b = term.factor * summary.high;
    bounds = {bounds.low + std::min(a, b), bounds.high + std::max(a, b)};
    magnitude += std::max(std::abs(a), std::abs(b));
  }
  const bool is_exact = is_constant() || (terms_.size() == 1 && offset_ == 0 && is_power_of_two(terms_[0].factor));
  const double rounding = is_exact ? 0 : 0x1p-21 * magnitude;  // Kernels add the terms as floats.
  return {bounds.low - rounding, bounds.high + rounding};
}

bool Field::has_nan(size_t cell) const {
  return std::isnan(offset_) ||
         std::ranges::any_of(terms_, [&](const Term& term) { return term.column->summary(cell).has_nan; });
}

double Field::sum(size_t cell, size_t count) const {
  double sum = offset_ * static_cast<double>(count);
  for (const Term& term : terms_) sum += term.factor * term.column->summary(cell).sum;
  return sum;
}

Magnitudes Field::magnitudes() const {
  Magnitudes all;
  all.include(offset_);
  for (const auto& [column, factor] : terms_) {
    const Magnitudes own = column->magnitudes();
    if (own.empty()) continue;
    all = {std::min(all.least, std::max(std::abs(factor) * own.least, std::numeric_limits<double>::denorm_min())),
           std::min(all.most + std::abs(factor) * own.most, std::numeric_limits<double>::max())};
  }
  return all;
}

Field Field::for_kernels(int exponent) const {
  const double offset = std::ldexp(offset_, -exponent);
  Field scaled(fits_float(offset) ? offset : saturated(offset));
  for (const auto& [column, factor] : terms_) {
    const int shift = std::ilogb(factor) - exponent;
    // A lone column is worth a copy with the factor 1, since kernels read that fastest.
    const bool is_lone = terms_.size() == 1 && offset_ == 0 && is_power_of_two(factor);
    const bool overflows = shift > 0 && std::ldexp(column->magnitudes().most, shift + 1) > largest_float;
    if (column->is_wide() || overflows || std::abs(shift) > (is_lone ? 16 : 100)) {
      scaled.add(column->shifted(shift), std::ldexp(factor, -std::ilogb(factor)));
    } else {
      scaled.add(column, std::ldexp(factor, -exponent));
    }
  }
  return scaled;
}

}  // namespace hubble
