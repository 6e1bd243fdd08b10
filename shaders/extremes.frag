#version 330 core
// Reduces four texels to their least and greatest lit value. Repeated, it leaves the whole map's in one texel.
#include "lit.glsl"

uniform sampler2D source;
uniform ivec2 source_size;
uniform bool source_is_map;  // Otherwise it is the last pass's result.

out vec2 extremes;

vec2 extremes_at(ivec2 texel) {
  vec2 found = texelFetch(source, min(texel, source_size - 1), 0).rg;
  if (!source_is_map) return found;
  return is_lit(found.r) ? found.rr : vec2(infinity(), -infinity());
}

void main() {
  ivec2 corner = 2 * ivec2(gl_FragCoord.xy);
  vec2 a = extremes_at(corner), b = extremes_at(corner + ivec2(1, 0));
  vec2 c = extremes_at(corner + ivec2(0, 1)), d = extremes_at(corner + ivec2(1, 1));
  extremes = vec2(min(min(a.x, b.x), min(c.x, d.x)), max(max(a.y, b.y), max(c.y, d.y)));
}
