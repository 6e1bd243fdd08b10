#version 330 core
// From a pixel's value to its level, as Stretch in src/image/scale.hpp defines it. An empty pixel gets -1.
#include "lit.glsl"

const int scale_log = 0, scale_linear = 1, scale_asinh = 2, scale_tipsy = 3, scale_equalize = 4;

uniform sampler2D map;
uniform int scale;
uniform float unit;    // Values are divided by this first, which keeps a narrow range precise at any magnitude.
uniform float origin;  // The scale's function at level 0.
uniform float gain;
uniform sampler2D sorted;  // For equalize: ascending, row by row.
uniform int sorted_count;

out float level;

float fraction_at_most(float value) {
  int width = textureSize(sorted, 0).x, below = 0;
  for (int left = sorted_count; left > 0;) {
    int half_way = left / 2, middle = below + half_way;
    bool passed = texelFetch(sorted, ivec2(middle % width, middle / width), 0).r <= value;
    below = passed ? middle + 1 : below;
    left = passed ? left - half_way - 1 : half_way;
  }
  return float(below) / float(max(sorted_count, 1));
}

// Cards compute log2 to an absolute error, which would swamp a small result; the series of 2 atanh does not.
float precise_log2(float x) {
  float t = (x - 1.0) / (x + 1.0);
  return abs(t) < 0.03 ? 2.885390082 * t * (1.0 + t * t / 3.0) : log2(x);
}

// The built-in one cancels for negative arguments, and overflows for large ones.
float odd_asinh(float x) { return sign(x) * asinh(min(abs(x), 1e15)); }

float warp(float value) {
  switch (scale) {
    case scale_log: return precise_log2(clamp(value / unit, 1e-37, 1e37));
    case scale_linear: return value / unit;
    case scale_asinh: return odd_asinh(value / unit);
    case scale_tipsy: return log2(max(value, 0.0) + 1.0) * 0.301029996;
    default: return fraction_at_most(value);
  }
}

void main() {
  float value = texelFetch(map, ivec2(gl_FragCoord.xy), 0).r;
  level = is_lit(value) ? clamp((warp(value) - origin) * gain, 0.0, 1.0) : -1.0;
}
