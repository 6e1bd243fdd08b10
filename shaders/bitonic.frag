#version 330 core
// One step of Batcher's bitonic sort, on a square texture read row by row.

uniform sampler2D values;
uniform int side_bits;  // The side is 2 to this power.
uniform int run;        // The length of the runs being merged; every second one descends.
uniform int stride;     // From a value to the one that it is compared with.

out float kept;

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  int index = texel.y << side_bits | texel.x, other = index ^ stride;
  float mine = texelFetch(values, texel, 0).r;
  float theirs = texelFetch(values, ivec2(other & ((1 << side_bits) - 1), other >> side_bits), 0).r;
  bool ascending = (index & run) == 0;
  kept = (index < other) == ascending ? min(mine, theirs) : max(mine, theirs);
}
