// Basis blades. A blade is the outer product, in ascending order, of the basis vectors in a bit mask.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hubble::ga {

using Blade = uint32_t;

// `inner` is the left contraction.
enum class Product { geometric, outer, inner };
std::string_view name_of(Product product);

constexpr int grade(Blade blade) {
#ifdef __CUDA_ARCH__
  return __popc(blade);
#else
  return std::popcount(blade);
#endif
}

constexpr bool is_odd(Blade blade) { return (grade(blade) & 1) != 0; }
constexpr bool reverse_negates(Blade blade) { return (grade(blade) & 2) != 0; }

// Whether the product of two blades of orthogonal vectors is negative, from the swaps that sort them and the shared
// vectors that square to -1.
constexpr bool product_negates(Blade a, Blade b, Blade negative = 0) {
  Blade below = b << 1;  // Bit i becomes the parity of b's bits under i.
  for (int shift = 1; shift < 32; shift *= 2) below ^= below << shift;
  return is_odd(a & (below ^ (b & negative)));
}

// The blades by grade, then lexicographically: 1, e1, e2, e3, e12, e13, e23, e123. Users' arrays have this order.
std::vector<Blade> grade_order(int dimensions);
std::vector<uint32_t> grade_positions(int dimensions);  // Each blade's place in that order.

// "1", "e13"; from ten dimensions on "e1_13".
std::string blade_name(Blade blade, int dimensions);

}  // namespace hubble::ga
