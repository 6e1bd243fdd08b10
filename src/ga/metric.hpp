#pragma once

#include <string>
#include <vector>

namespace hubble::ga {

// The inner products of the basis vectors: a symmetric matrix.
class Metric {
 public:
  static constexpr int most_dimensions = 24;

  Metric(int dimensions, std::vector<double> entries);  // Row after row. Throws unless finite and symmetric.
  static Metric signature(int positive, int negative, int null = 0);
  static Metric conformal();                    // In the basis e1, e2, e3, e0, einf.
  static Metric read(const std::string& path);  // n rows of n numbers; # starts a comment.

  int dimensions() const { return dimensions_; }
  size_t blade_count() const { return size_t{1} << dimensions_; }
  double operator()(int i, int j) const { return entries_[i * dimensions_ + j]; }
  bool is_diagonal() const;
  bool is_signature() const;  // Diagonal, with entries +1, -1 and 0 in any order.
  std::string text() const;   // "signature 4,1,0" or "metric [[2, 0.5], [0.5, -1]]".
  bool operator==(const Metric&) const = default;

 private:
  int dimensions_;
  std::vector<double> entries_;
};

// Refuses at once what would not fit. `what` begins the message, as in "the table of 20 dimensions".
void require_memory(double bytes, const std::string& what);

}  // namespace hubble::ga
