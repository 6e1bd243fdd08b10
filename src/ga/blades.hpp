// Basis blades. A blade is the outer product, in ascending order, of the basis vectors in a bit mask.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#ifdef __CUDACC__
#define HUBBLE_ANYWHERE __host__ __device__
#else
#define HUBBLE_ANYWHERE
#endif

namespace hubble::ga {

using Blade = uint32_t;

// `inner` is the left contraction.
enum class Product { geometric, outer, inner };
std::string_view name_of(Product product);

HUBBLE_ANYWHERE inline int grade(Blade blade) {
#ifdef __CUDA_ARCH__
  return __popc(blade);
#else
  return std::popcount(blade);
#endif
}

HUBBLE_ANYWHERE inline bool is_odd(Blade blade) { return (grade(blade) & 1) != 0; }
HUBBLE_ANYWHERE inline bool reverse_negates(Blade blade) { return (grade(blade) & 2) != 0; }

// Whether it takes an odd number of swaps to sort the vectors of a, followed by those of b.
HUBBLE_ANYWHERE inline bool product_negates(Blade a, Blade b) {
  Blade below = b << 1;  // Bit i becomes the parity of b's bits under i.
  for (int shift = 1; shift < 32; shift *= 2) below ^= below << shift;
  return is_odd(a & below);
}

// The blades of some vectors, as a range: for (const Blade blade : BladesOf{vectors}).
struct BladesOf {
  Blade vectors = 0;
  Blade blade = 0;
  bool done = false;

  HUBBLE_ANYWHERE BladesOf begin() const { return *this; }
  HUBBLE_ANYWHERE static bool end() { return true; }
  HUBBLE_ANYWHERE bool operator!=(bool /*end*/) const { return !done; }
  HUBBLE_ANYWHERE Blade operator*() const { return blade; }
  HUBBLE_ANYWHERE void operator++() {
    blade = (blade - vectors) & vectors;
    done = blade == 0;
  }
};

// The blades by grade, then lexicographically: 1, e1, e2, e3, e12, e13, e23, e123. Users' arrays have this order.
std::vector<Blade> grade_order(int dimensions);
std::vector<uint32_t> grade_positions(int dimensions);  // Each blade's place in that order.

// "1", "e13"; from ten dimensions on "e1_13".
std::string blade_name(Blade blade, int dimensions);

}  // namespace hubble::ga
