// The logarithm and the power by shifts and adds (Briggs 1624; Muller, Elementary Functions, chapter 8).
// They work in integers, so they give the same bits on every machine. Each bit of precision costs one step.
#pragma once

namespace hubble {

inline constexpr int shift_add_most_bits = 40;

// log2(x), too small by less than 2^-bits. Zero, infinity, NaN and negative numbers give what std::log2 gives.
double shift_add_log2(float x, int bits = 24);

// 2^y, too small by less than 2^-bits of itself before it is rounded to a float.
float shift_add_exp2(double y, int bits = 24);

}  // namespace hubble
