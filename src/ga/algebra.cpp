#include "ga/algebra.hpp"

#include <algorithm>

namespace hubble::ga {
namespace {

using Sum = std::vector<Term>;
using Column = std::vector<Sum>;  // The geometric products of each blade with one blade.

constexpr int most_cached_dimensions = 6;

double sign(bool negative) { return negative ? -1 : 1; }

// Calls visit(term) for each term of the contraction of basis vector i onto a blade.
template <class Visit>
void contract(const Metric& metric, int i, Blade blade, Visit visit) {
  bool negative = false;
  for (Blade rest = blade; rest != 0; rest &= rest - 1, negative = !negative) {
    const int j = std::countr_zero(rest);
    if (metric(i, j) != 0) visit(Term{blade ^ 1U << j, sign(negative) * metric(i, j)});
  }
}

// Adds equal blades, and leaves out those that cancel to within rounding.
Sum collect(Sum terms) {
  std::ranges::sort(terms, {}, &Term::blade);
  Sum sum;
  for (size_t i = 0; i < terms.size();) {
    Term total{terms[i].blade, 0};
    double size = 0;
    for (; i < terms.size() && terms[i].blade == total.blade; ++i) {
      total.weight += terms[i].weight;
      size += std::abs(terms[i].weight);
    }
    if (std::abs(total.weight) > 1e-15 * size) sum.push_back(total);
  }
  return sum;
}

// With e the lowest vector of a blade and A the rest, (e ^ A) B = e (A B) - (e . A) B, and e X = e . X + e ^ X.
Column make_column(const Metric& metric, Blade b) {
  Column column(metric.blade_count());
  column[0] = {{b, 1}};
  for (Blade a = 1; a < column.size(); ++a) {
    const int lowest = std::countr_zero(a);
    const Blade e = 1U << lowest;
    Sum terms;
    for (const Term x : column[a ^ e]) {
      contract(metric, lowest, x.blade, [&](Term y) { terms.push_back({y.blade, x.weight * y.weight}); });
      if ((x.blade & e) == 0) terms.push_back({x.blade | e, sign(product_negates(e, x.blade)) * x.weight});
    }
    contract(metric, lowest, a ^ e, [&](Term x) {
      for (const Term y : column[x.blade]) terms.push_back({y.blade, -x.weight * y.weight});
    });
    column[a] = collect(std::move(terms));
  }
  return column;
}

// Orthogonal vectors, and the outer product of any, give at most one term.
void visit_orthogonal(const Metric& metric, Product product, Blade b, const std::function<void(Blade, Term)>& visit) {
  const Blade all = metric.blade_count() - 1;
  const Blade allowed = product == Product::geometric ? all : product == Product::outer ? all & ~b : b;
  for (const Blade a : BladesOf{allowed}) {
    double weight = sign(product_negates(a, b));
    for (Blade shared = a & b; shared != 0; shared &= shared - 1) {
      weight *= metric(std::countr_zero(shared), std::countr_zero(shared));
    }
    if (weight != 0) visit(a, {a ^ b, weight});
  }
}

}  // namespace

struct Algebra::State {
  Metric metric;
  bool diagonal;
  std::vector<Column> columns;  // Of a small metric that is not diagonal.
};

Algebra::Algebra(Metric metric) {
  const bool diagonal = metric.is_diagonal();
  std::vector<Column> columns;
  if (!diagonal && metric.dimensions() <= most_cached_dimensions) {
    for (Blade b = 0; b < metric.blade_count(); ++b) columns.push_back(make_column(metric, b));
  }
  state_ = std::make_shared<const State>(State{std::move(metric), diagonal, std::move(columns)});
}

const Metric& Algebra::metric() const { return state_->metric; }

void Algebra::for_each_term(Product product, Blade b, const std::function<void(Blade, Term)>& visit) const {
  if (state_->diagonal || product == Product::outer) return visit_orthogonal(metric(), product, b, visit);
  const Column fresh = state_->columns.empty() ? make_column(metric(), b) : Column{};
  const Column& column = state_->columns.empty() ? fresh : state_->columns[b];
  for (Blade a = 0; a < column.size(); ++a) {
    for (const Term term : column[a]) {
      if (product == Product::geometric || grade(term.blade) == grade(b) - grade(a)) visit(a, term);
    }
  }
}

}  // namespace hubble::ga
