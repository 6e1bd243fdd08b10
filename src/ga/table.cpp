#include "ga/table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "ga/algebra.hpp"

namespace hubble::ga {
namespace {

constexpr uint32_t absent = ~0U;

bool has(Grades grades, Blade blade) { return (grades >> grade(blade) & 1) != 0; }

std::vector<Blade> blades_of(Grades grades, int dimensions) {
  std::vector<Blade> blades = grade_order(dimensions);
  std::erase_if(blades, [&](Blade blade) { return !has(grades, blade); });
  return blades;
}

std::vector<uint32_t> places_of(const std::vector<Blade>& blades, size_t blade_count) {
  std::vector<uint32_t> places(blade_count, absent);
  for (uint32_t i = 0; i < blades.size(); ++i) places[blades[i]] = i;
  return places;
}

double count_blades(Grades grades, int dimensions) {
  double count = 0, of_grade = 1;
  for (int k = 0; k <= dimensions; of_grade = of_grade * (dimensions - k) / (k + 1), ++k) {
    if ((grades >> k & 1) != 0) count += of_grade;
  }
  return count;
}

// Vectors that are linked by inner products form a block; the algebra is the graded product of its blocks'.
std::vector<Blade> blocks_of(const Metric& metric) {
  std::vector<Blade> blocks;
  for (int i = 0; i < metric.dimensions(); ++i) {
    Blade linked = 1U << i;
    for (int j = 0; j < i; ++j) linked |= metric(i, j) != 0 ? 1U << j : 0;
    Blade block = linked;
    for (const Blade other : blocks) block |= (other & linked) != 0 ? other : 0;
    std::erase_if(blocks, [&](Blade other) { return (other & block) != 0; });
    blocks.push_back(block);
  }
  return blocks;
}

void check_size(const Metric& metric, Product product, Shape shape) {
  const double count = summand_bound(metric, product, shape);
  const double bytes = count * (sizeof(Summand) + (metric.is_signature() ? 0 : sizeof(double)));
  const std::string what = fmt::format("the table of {} dimensions", metric.dimensions());
  require_memory(bytes, what);
  const double widest =
      std::max(count_blades(shape.a, metric.dimensions()), count_blades(shape.b, metric.dimensions()));
  if (widest > 1 << Summand::index_bits || count > std::numeric_limits<uint32_t>::max()) {
    throw usage_error("{} would need {}, and more than the 15 bits that a summand has for an index; ask for less", what,
                      format_bytes(bytes));
  }
}

Grades grades_present(const std::vector<uint32_t>& counts) {
  Grades grades = 0;
  for (Blade blade = 0; blade < counts.size(); ++blade) grades |= counts[blade] > 0 ? 1U << grade(blade) : 0;
  return grades;
}

// Summands arrive sorted by j.
void sort_by_i(Table& table) {
  std::vector<std::pair<uint32_t, uint32_t>> keys;
  for (size_t k = 0; k < table.c.size(); ++k) {
    const uint32_t begin = table.offsets[k], end = table.offsets[k + 1];
    keys.clear();
    for (uint32_t t = begin; t < end; ++t) keys.emplace_back(table.summands[t].word << 1, t);
    std::sort(keys.begin(), keys.end());
    const auto arrange = [&](auto& values) {
      const std::vector old(values.begin() + begin, values.begin() + end);
      for (size_t t = 0; t < keys.size(); ++t) values[begin + t] = old[keys[t].second - begin];
    };
    arrange(table.summands);
    if (!table.weights.empty()) arrange(table.weights);
  }
}

}  // namespace

double summand_bound(const Metric& metric, Product product, Shape shape) {
  const int n = metric.dimensions();
  double dense = 1, most_terms = 1;
  for (const Blade block : blocks_of(metric)) {
    const int size = grade(block), first = std::countr_zero(block);
    if (product == Product::outer) {
      dense *= std::pow(3, size);
    } else if (size == 1) {
      dense *= (product == Product::geometric ? 3 : 2) + (metric(first, first) != 0 ? 1 : 0);
    } else {
      dense *= std::pow(7, size);  // A vector is in neither operand; or in a, b or both, and then perhaps in c.
      most_terms *= std::pow(2, size);
    }
  }
  return std::min(dense, most_terms * count_blades(shape.a, n) * count_blades(shape.b, n));
}

Table make_table(const Metric& metric, Product product, Shape shape) {
  check_size(metric, product, shape);
  const Algebra algebra(metric);
  Table table{.a = blades_of(shape.a, metric.dimensions()), .b = blades_of(shape.b, metric.dimensions())};
  const std::vector<uint32_t> place_in_a = places_of(table.a, algebra.size());
  const auto for_each_summand = [&](auto visit) {
    for (uint32_t j = 0; j < table.b.size(); ++j) {
      algebra.for_each_term(product, table.b[j], [&](Blade a, Term term) {
        if (place_in_a[a] == absent || !has(shape.c, term.blade)) return;
        visit(term.blade, Summand::of(term.weight < 0, place_in_a[a], j), std::abs(term.weight));
      });
    }
  };

  std::vector<uint32_t> next(algebra.size());
  bool weighted = false;
  for_each_summand([&](Blade c, Summand /*summand*/, double size) {
    ++next[c];
    weighted = weighted || size != 1;
  });
  const bool dense = table.a.size() == algebra.size() && table.b.size() == algebra.size();
  table.c = blades_of(dense ? shape.c : grades_present(next), metric.dimensions());
  table.offsets = {0};
  for (const Blade c : table.c)
    table.offsets.push_back(table.offsets.back() + std::exchange(next[c], table.offsets.back()));

  table.summands.resize(table.offsets.back());
  table.weights.resize(weighted ? table.offsets.back() : 0);
  for_each_summand([&](Blade c, Summand summand, double size) {
    if (weighted) table.weights[next[c]] = size;
    table.summands[next[c]++] = summand;
  });
  sort_by_i(table);
  return table;
}

}  // namespace hubble::ga
