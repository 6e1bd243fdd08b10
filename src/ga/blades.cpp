#include "ga/blades.hpp"

namespace hubble::ga {

std::string_view name_of(Product product) {
  return product == Product::geometric ? "geometric" : product == Product::outer ? "outer" : "inner";
}

std::vector<Blade> grade_order(int dimensions) {
  std::vector<Blade> order{0};
  order.reserve(size_t{1} << dimensions);
  // Extending each blade in turn by every later vector lists the next grade in order.
  for (size_t i = 0; i < order.size(); ++i) {
    const Blade blade = order[i];
    for (int next = std::bit_width(blade); next < dimensions; ++next) order.push_back(blade | 1U << next);
  }
  return order;
}

std::vector<uint32_t> grade_positions(int dimensions) {
  const std::vector<Blade> order = grade_order(dimensions);
  std::vector<uint32_t> positions(order.size());
  for (uint32_t i = 0; i < order.size(); ++i) positions[order[i]] = i;
  return positions;
}

std::string blade_name(Blade blade, int dimensions) {
  std::string name;
  for (; blade != 0; blade &= blade - 1) {
    name += name.empty() ? "e" : dimensions < 10 ? "" : "_";
    name += std::to_string(std::countr_zero(blade) + 1);
  }
  return name.empty() ? "1" : name;
}

}  // namespace hubble::ga
