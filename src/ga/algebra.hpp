// The products of basis blades, for any symmetric metric.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "ga/blades.hpp"
#include "ga/metric.hpp"

namespace hubble::ga {

struct Term {
  Blade blade = 0;
  double weight = 0;
};

// Cheap to copy, and safe from many threads.
class Algebra {
 public:
  explicit Algebra(Metric metric);

  const Metric& metric() const;
  int dimensions() const { return metric().dimensions(); }
  size_t size() const { return metric().blade_count(); }

  // Calls visit(a, term) for each term of the product of every blade a with the blade b.
  void for_each_term(Product product, Blade b, const std::function<void(Blade, Term)>& visit) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace hubble::ga
