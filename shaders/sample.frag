#version 330 core
// Takes an even grid of a map's pixels. Empty ones become infinite, so that they sort to the end.
#include "lit.glsl"

uniform sampler2D map;
uniform int side;

out float picked;

void main() {
  ivec2 pixel = (2 * ivec2(gl_FragCoord.xy) + 1) * textureSize(map, 0) / (2 * side);
  float value = texelFetch(map, pixel, 0).r;
  picked = is_lit(value) ? value : infinity();
}
