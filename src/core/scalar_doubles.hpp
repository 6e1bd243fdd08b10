// The operations of core/scalar_lanes.hpp that differ for a double. As in a vector, a product and a sum round once.
#pragma once

#include "core/scalar_lanes.hpp"

namespace hubble::HUBBLE_TARGET {

HUBBLE_KERNEL double Abs(double a) { return std::fabs(a); }
HUBBLE_KERNEL double Sqrt(double a) { return std::sqrt(a); }
HUBBLE_KERNEL double Min(double a, double b) { return a < b ? a : b; }
HUBBLE_KERNEL double Max(double a, double b) { return a > b ? a : b; }
HUBBLE_KERNEL double MulAdd(double a, double b, double c) { return std::fma(a, b, c); }
HUBBLE_KERNEL double NegMulAdd(double a, double b, double c) { return std::fma(-a, b, c); }

}  // namespace hubble::HUBBLE_TARGET
