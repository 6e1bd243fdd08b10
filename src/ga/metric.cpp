#include "ga/metric.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"

namespace hubble::ga {
namespace {

void check_dimensions(int64_t dimensions) {
  if (dimensions > Metric::most_dimensions) {
    throw usage_error("{} dimensions are too many: each multivector would need {} in float32; the most is {}",
                      dimensions, format_bytes(std::ldexp(4.0, static_cast<int>(std::min<int64_t>(dimensions, 2000)))),
                      Metric::most_dimensions);
  }
}

}  // namespace

Metric::Metric(int dimensions, std::vector<double> entries) : dimensions_(dimensions), entries_(std::move(entries)) {
  check_dimensions(dimensions);
  HUBBLE_CHECK(entries_.size() == static_cast<size_t>(dimensions) * dimensions, "{} entries", entries_.size());
  if (!std::ranges::all_of(entries_, [](double entry) { return std::isfinite(entry); })) {
    throw data_error("the metric holds NaN or infinity; give finite numbers");
  }
  double largest = 0;
  for (const double entry : entries_) largest = std::max(largest, std::abs(entry));
  for (int i = 0; i < dimensions; ++i) {
    for (int j = 0; j < i; ++j) {
      double &below = entries_[i * dimensions + j], &above = entries_[j * dimensions + i];
      if (std::abs(below - above) > 1e-13 * largest) {  // A computed Q L Q^T is symmetric only to rounding.
        throw data_error("the metric is not symmetric: row {}, column {} holds {}, but row {}, column {} holds {}",
                         j + 1, i + 1, above, i + 1, j + 1, below);
      }
      below = above = 0.5 * (below + above);
    }
  }
}

Metric Metric::signature(int positive, int negative, int null) {
  if (std::min({positive, negative, null}) < 0) throw usage_error("a signature's counts cannot be negative");
  check_dimensions(int64_t{positive} + negative + null);
  const int n = positive + negative + null;
  std::vector<double> entries(static_cast<size_t>(n) * n);
  for (int i = 0; i < positive + negative; ++i) entries[i * n + i] = i < positive ? 1 : -1;
  return {n, std::move(entries)};
}

Metric Metric::conformal() {
  Metric metric = signature(3, 0, 2);
  metric.entries_[3 * 5 + 4] = metric.entries_[4 * 5 + 3] = -1;
  return metric;
}

Metric Metric::read(const std::string& path) {
  const std::string text = read_text_file(path);
  std::vector<std::vector<std::string_view>> rows;
  for (const std::string_view line : lines(text)) {
    auto row = words(line.substr(0, line.find('#')), " \t,");
    if (!row.empty()) rows.push_back(std::move(row));
  }
  if (rows.empty()) throw data_error("{}: is empty; a metric is n rows of n numbers", path);
  std::vector<double> entries;
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const std::string_view word : rows[i]) {
      const auto number = parse_number(word);
      if (!number)
        throw data_error("{}: row {} holds a word that is no number; a metric is n rows of n numbers", path, i + 1);
      entries.push_back(*number);
    }
    if (rows[i].size() != rows.size()) {
      throw data_error("{}: has {} rows, but row {} has {} numbers; a metric is n rows of n numbers", path, rows.size(),
                       i + 1, rows[i].size());
    }
  }
  try {
    return {static_cast<int>(rows.size()), std::move(entries)};
  } catch (const Error& error) {
    throw data_error("{}: {}", path, error.what());
  }
}

bool Metric::is_diagonal() const {
  for (int i = 0; i < dimensions_; ++i) {
    for (int j = 0; j < i; ++j) {
      if ((*this)(i, j) != 0) return false;
    }
  }
  return true;
}

bool Metric::is_signature() const {
  return is_diagonal() &&
         std::ranges::all_of(entries_, [](double entry) { return entry == 0 || std::abs(entry) == 1; });
}

std::string Metric::text() const {
  const int positive = std::ranges::count(entries_, 1), negative = std::ranges::count(entries_, -1);
  const int null = dimensions_ - positive - negative;
  if (is_signature() && *this == signature(positive, negative, null)) {
    return fmt::format("signature {},{},{}", positive, negative, null);
  }
  std::string text = "metric [[";
  for (size_t i = 0; i < entries_.size(); ++i) {
    text += fmt::format("{}{}", i == 0 ? "" : i % dimensions_ == 0 ? "], [" : ", ", entries_[i]);
  }
  return text + "]]";
}

void require_memory(double bytes, const std::string& what) {
  if (bytes < 1 << 24) return;  // Asking the system costs more than such an allocation.
  const auto available = static_cast<double>(available_memory());
  if (bytes > available) {
    throw environment_error("{} would need {} of memory, and {} is free; ask for less", what, format_bytes(bytes),
                            format_bytes(available));
  }
}

}  // namespace hubble::ga
