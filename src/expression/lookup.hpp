// A function of two numbers that is given on a grid. It is linear between the knots, and keeps its value beyond them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hubble::expression {

class Lookup {
 public:
  // One line, from which a Lookup is made. The knots must rise, and `values` has all those of one y after another.
  static std::string text_of(std::span<const double> xs, std::span<const double> ys, std::span<const double> values);

  explicit Lookup(std::string_view text);

  // The result may be one of the operands. It is NaN where one of them is.
  void apply(const double* x, const double* y, double* result, size_t count) const;

 private:
  class Axis {
   public:
    struct Place {
      size_t knot = 0;   // The one at or below it, which is never the last.
      double along = 0;  // From 0 there to 1 at the next.
    };

    Axis() = default;
    explicit Axis(std::vector<double> knots);

    Place place_of(double value) const;
    size_t size() const { return knots_.size(); }

   private:
    std::vector<double> knots_, per_step_;
    // The span is cut into equal buckets, so that a search starts next to its result.
    std::array<uint32_t, 256> first_knots_{};
    double per_bucket_ = 0;
  };

  Axis x_, y_;
  std::vector<double> values_;
};

}  // namespace hubble::expression
