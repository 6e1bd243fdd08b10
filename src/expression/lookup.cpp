#include "expression/lookup.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/error.hpp"
#include "core/text.hpp"

namespace hubble::expression {
namespace {

std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view word : words(text)) numbers.push_back(parse_number(word).value_or(NAN));
  return numbers;
}

}  // namespace

std::string Lookup::text_of(std::span<const double> xs, std::span<const double> ys, std::span<const double> values) {
  std::string text;
  for (const std::span<const double> numbers : {xs, ys, values}) {
    for (const double number : numbers) fmt::format_to(std::back_inserter(text), "{:.9g} ", number);
    text.back() = ';';
  }
  return text;
}

Lookup::Lookup(std::string_view text) {
  const std::vector<std::string_view> lists = words(text, ";");  // Any after the third is a tag of the caller's.
  HUBBLE_CHECK(lists.size() >= 3, "{} lists", lists.size());
  x_ = Axis(numbers_in(lists[0]));
  y_ = Axis(numbers_in(lists[1]));
  values_ = numbers_in(lists[2]);
  HUBBLE_CHECK(values_.size() == x_.size() * y_.size(), "{} values on {} x {}", values_.size(), x_.size(), y_.size());
}

Lookup::Axis::Axis(std::vector<double> knots) : knots_(std::move(knots)) {
  HUBBLE_CHECK(knots_.size() > 1 && std::ranges::adjacent_find(knots_, std::greater_equal()) == knots_.end(),
               "{} knots, which should rise", knots_.size());
  for (size_t k = 1; k < knots_.size(); ++k) per_step_.push_back(1 / (knots_[k] - knots_[k - 1]));
  per_bucket_ = static_cast<double>(first_knots_.size() - 1) / (knots_.back() - knots_.front());
  for (size_t bucket = 0; bucket < first_knots_.size(); ++bucket) {
    const double start = knots_.front() + static_cast<double>(bucket) / per_bucket_;
    const auto above = std::upper_bound(knots_.begin() + 1, knots_.end() - 1, start);
    first_knots_.at(bucket) = static_cast<uint32_t>(above - knots_.begin() - 1);
  }
}

auto Lookup::Axis::place_of(double value) const -> Place {
  value = std::clamp(value, knots_.front(), knots_.back());
  size_t knot = first_knots_[static_cast<size_t>((value - knots_.front()) * per_bucket_)];
  while (value > knots_[knot + 1]) ++knot;
  return {knot, (value - knots_[knot]) * per_step_[knot]};
}

void Lookup::apply(const double* x, const double* y, double* result, size_t count) const {
  for (size_t i = 0; i < count; ++i) {
    if (std::isunordered(x[i], y[i])) {
      result[i] = NAN;
      continue;
    }
    const Axis::Place across = x_.place_of(x[i]), up = y_.place_of(y[i]);
    const double *below = &values_[up.knot * x_.size() + across.knot], *above = below + x_.size();
    const double low = below[0] + across.along * (below[1] - below[0]);
    const double high = above[0] + across.along * (above[1] - above[0]);
    result[i] = low + up.along * (high - low);
  }
}

}  // namespace hubble::expression
