#pragma once

namespace hubble {

// A double as a float and what that float lacks: 48 bits together.
struct Split {
  float high = 0;
  float low = 0;
};

inline Split split_in_two(double value) {
  // GCC 12's vectoriser drops a plain round trip through float, which would leave `low` zero.
  const volatile auto high = static_cast<float>(value);
  return {high, static_cast<float>(value - high)};
}

}  // namespace hubble
