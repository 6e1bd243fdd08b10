// Included by the passes that read a map.

uniform bool empty_is_nan;

// By its bits, since a driver may assume that no float is NaN.
bool is_finite(float value) { return (floatBitsToUint(value) & 0x7f800000u) != 0x7f800000u; }

bool is_lit(float value) { return is_finite(value) && (empty_is_nan || value != 0.0); }

float infinity() { return uintBitsToFloat(0x7f800000u); }
