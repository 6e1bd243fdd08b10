#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

#include "core/keys.hpp"

namespace hubble {

// Sorts items by a float that each has, and keeps the order of equal ones. For some thousands of small items it takes a
// tenth of the time of std::sort.
template <class T, class Number>
void radix_sort(std::vector<T>& items, Number number_of) {
  constexpr int digit_bits = 11;
  std::vector<T> other(items.size());
  for (int shift = 0; shift < 32; shift += digit_bits) {
    const auto digit_of = [&](const T& item) { return key_of(number_of(item)) >> shift & ((1 << digit_bits) - 1); };
    std::array<uint32_t, (1 << digit_bits) + 1> starts{};
    for (const T& item : items) ++starts[digit_of(item) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const T& item : items) other[starts[digit_of(item)]++] = item;
    items.swap(other);
  }
}

}  // namespace hubble
