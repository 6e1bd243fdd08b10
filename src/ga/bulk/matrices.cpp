#include "ga/bulk/matrices.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hubble::ga {
namespace {

// A core vector is scaled to length 1. Rounding errors spread evenly over the matrix, and scaling back magnifies them.
double error_growth(double square) { return 0.5 * (1 + std::abs(square)) / std::sqrt(std::abs(square)); }
constexpr double most_error_growth = 8;

// As many vectors as accuracy allows, and an even number.
Blade choose_core(const std::vector<double>& squares) {
  std::vector<int> order(squares.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int i) { return std::pair(error_growth(squares[i]), i); });
  Blade core = 0;
  double growth = 1;
  for (size_t i = 0; i + 1 < order.size(); i += 2) {
    growth *= error_growth(squares[order[i]]) * error_growth(squares[order[i + 1]]);
    if (growth > most_error_growth) break;
    core |= 1U << order[i] | 1U << order[i + 1];
  }
  return core;
}

// size i^phase X^x Z^z
struct PauliString {
  uint32_t x = 0, z = 0;
  int phase = 0;
  double size = 1;

  PauliString operator*(const PauliString& next) const {
    return {x ^ next.x, z ^ next.z, phase + next.phase + 2 * grade(z & next.x), size * next.size};
  }
};

// The strings of the core's blades, in ascending order of their masks.
std::vector<PauliString> core_strings(const std::vector<double>& squares, Blade core) {
  std::vector<PauliString> strings(1);
  strings.reserve(size_t{1} << grade(core));
  for (int t = 0; core != 0; core &= core - 1, ++t) {
    const double square = squares[std::countr_zero(core)];
    const int bit = t / 2, second = t % 2;
    const PauliString vector{1U << bit, (1U << (bit + second)) - 1, second + (square < 0 ? 1 : 0),
                             std::sqrt(std::abs(square))};
    for (size_t i = 0; i < size_t{1} << t; ++i) strings.push_back(strings[i] * vector);
  }
  return strings;
}

}  // namespace

Matrices::Matrices(Diagonal diagonal) : whole_(std::move(diagonal)), core_(choose_core(whole_.squares)) {
  for (int i = 0; i < dimensions(); ++i) {
    if ((core_ >> i & 1) == 0) split_.squares.push_back(whole_.squares[i]);
  }
}

double Matrices::multiply_adds() const { return split_.pair_count() * 4 * std::pow(side(), 3); }

template <class T>
std::vector<Slot<T>> Matrices::slots(Order order) const {
  const std::vector<uint32_t> positions = grade_positions(dimensions());
  const std::vector<PauliString> strings = core_strings(whole_.squares, core_);
  std::vector<Slot<T>> result(positions.size());
  Slot<T>* part = result.data();
  for (const Blade rest : BladesOf{static_cast<Blade>(positions.size() - 1) & ~core_}) {
    const PauliString* string = strings.data();
    for (const Blade blade : BladesOf{core_}) {
      const size_t x = string->x, z = string->z ^ (is_odd(rest) ? side() - 1 : 0);
      const bool negative = ((string->phase & 2) != 0) != product_negates(blade, rest);
      part[order == Order::x_then_z ? x * side() + z : z * side() + x] = {
          positions[blade | rest], static_cast<uint32_t>(string->phase & 1),
          static_cast<T>(negative ? -string->size : string->size)};
      ++string;
    }
    part += strings.size();
  }
  return result;
}
template std::vector<Slot<float>> Matrices::slots(Order) const;
template std::vector<Slot<double>> Matrices::slots(Order) const;

}  // namespace hubble::ga
