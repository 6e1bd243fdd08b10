#include "ga/generate/lanes.hpp"

#include <cmath>

#include "core/error.hpp"
#include "ga/multivector.hpp"

namespace hubble::ga {
namespace {

// Eight outputs read their operands eight at a time, so all fit in registers, and they hide each other's latency.
constexpr size_t group_size = 8;

// The basis that the kernel computes in.
struct Basis {
  std::vector<Multivector> elements;
  std::vector<std::vector<double>> readers;  // An element's coefficient, as weights of the blades' coefficients.

  double coefficient(size_t element, const Multivector& of) const {
    double sum = 0;
    for (Blade blade = 0; blade < of.size(); ++blade) sum += readers[element][blade] * of[blade];
    return sum;
  }
};

Basis blades_of(const Algebra& algebra) {
  Basis basis;
  for (Blade blade = 0; blade < algebra.size(); ++blade) {
    basis.elements.emplace_back(algebra, 1, blade);
    basis.readers.emplace_back(algebra.size())[blade] = 1;
  }
  return basis;
}

// Null vectors p and q with p . q = 1/2 make the units of 2 x 2 matrices: pq, qp, p and q. Half of their products
// vanish, so with the blades of space they give the conformal algebra 512 summands in place of 1024 (Vahlen 1902).
Basis vahlen_basis(const Multivector& p, const Multivector& q) {
  const Algebra& algebra = p.algebra();
  const Multivector units[] = {p * q, q * p, p, q}, transposed[] = {p * q, q * p, q, p};
  Basis basis;
  for (size_t unit = 0; unit < 4; ++unit) {
    for (Blade of_space = 0; of_space < 8; ++of_space) {
      const Multivector blade(algebra, 1, of_space), dual = 2 * transposed[unit] * reverse(blade);
      basis.elements.push_back(blade * units[unit]);
      std::vector<double>& reader = basis.readers.emplace_back();
      for (Blade other = 0; other < algebra.size(); ++other)
        reader.push_back((dual * Multivector(algebra, 1, other))[0]);
    }
  }
  return basis;
}

Basis basis_for(const Metric& metric) {
  const Algebra algebra(metric);
  const auto vector = [&](double e4, double e5) { return Multivector(algebra, e4, 8) + Multivector(algebra, e5, 16); };
  if (metric == Metric::signature(4, 1)) return vahlen_basis(vector(0.5, 0.5), vector(0.5, -0.5));
  if (metric == Metric::conformal()) return vahlen_basis(vector(1, 0), vector(0, -0.5));
  return blades_of(algebra);
}

// Source for sum + weight * value. An empty sum is zero.
std::string plus(const std::string& sum, double weight, const std::string& value) {
  if (weight == 0) return sum;
  if (sum.empty()) return weight == 1 ? value : fmt::format("Mul(Set(d, T({})), {})", weight, value);
  if (std::abs(weight) == 1) return fmt::format("{}({}, {})", weight > 0 ? "Add" : "Sub", sum, value);
  return fmt::format("MulAdd(Set(d, T({})), {}, {})", weight, value, sum);
}

class Writer {
 public:
  explicit Writer(const Metric& metric)
      : basis_(basis_for(metric)),
        size_(metric.blade_count()),
        positions_(grade_positions(metric.dimensions())),
        stored_(size_) {}

  std::string body() {
    for (size_t first = 0; first < size_; first += group_size) {
      compute_group(first);
      store_blades(first + group_size);
    }
    return text_;
  }

 private:
  struct Step {
    size_t i, j, k;
    double sign;
  };

  std::vector<Step> steps_of(size_t first) const {
    std::vector<Step> steps;
    for (size_t i = 0; i < size_; ++i) {
      for (size_t j = 0; j < size_; ++j) {
        const Multivector product = basis_.elements[i] * basis_.elements[j];
        for (size_t k = first; k < first + group_size; ++k) {
          if (const double sign = basis_.coefficient(k, product); sign != 0) steps.push_back({i, j, k, sign});
        }
      }
    }
    return steps;
  }

  void load_once(char array, size_t element, std::vector<bool>& loaded) {
    if (loaded[element]) return;
    loaded[element] = true;
    std::string sum;
    for (Blade blade = 0; blade < size_; ++blade) {
      sum =
          plus(sum, basis_.readers[element][blade], fmt::format("Load(d, {} + {} * lanes)", array, positions_[blade]));
    }
    text_ += fmt::format("    const auto {}{} = {};\n", array, element, sum);
  }

  void compute_group(size_t first) {
    for (size_t k = first; k < first + group_size; ++k) text_ += fmt::format("  auto c{} = Zero(d);\n", k);
    text_ += "  {\n";
    const std::vector<Step> steps = steps_of(first);
    std::vector<bool> has_a(size_), has_b(size_);
    size_t done = 0, asides = 0;
    for (const auto [i, j, k, sign] : steps) {
      HUBBLE_CHECK(std::abs(sign) == 1, "a summand has the weight {}", sign);
      if (done++ * group_size >= asides * steps.size()) text_ += fmt::format("    aside({});\n", first + asides++);
      load_once('a', i, has_a);
      load_once('b', j, has_b);
      text_ += fmt::format("    c{0} = {1}MulAdd(a{2}, b{3}, c{0});\n", k, sign < 0 ? "Neg" : "", i, j);
    }
    text_ += "  }\n";
  }

  // Those that need no later element.
  void store_blades(size_t computed) {
    for (Blade blade = 0; blade < size_; ++blade) {
      std::string sum;
      bool ready = !stored_[blade];
      for (size_t k = 0; k < size_; ++k) {
        sum = plus(sum, basis_.elements[k][blade], fmt::format("c{}", k));
        ready = ready && (k < computed || basis_.elements[k][blade] == 0);
      }
      if (!ready) continue;
      text_ += fmt::format("  Store({}, d, c + {} * lanes);\n", sum, positions_[blade]);
      stored_[blade] = true;
    }
  }

  Basis basis_;
  size_t size_;
  std::vector<uint32_t> positions_;
  std::vector<bool> stored_;
  std::string text_;
};

}  // namespace

std::string emit_lanes(const std::string& name, const Metric& metric) {
  return fmt::format(
      "template <class D, class T, class Aside>\n"
      "HWY_NOINLINE void {}(D d, const T* a, const T* b, T* c, const Aside aside) {{\n"
      "  const size_t lanes = Lanes(d);\n{}}}\n",
      name, Writer(metric).body());
}

}  // namespace hubble::ga
