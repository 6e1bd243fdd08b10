#version 330 core
// From levels to colours, through the Sobel filter if it is on, as in src/image/colorize.hpp.

uniform sampler2D levels;  // Negative where a pixel is empty.
uniform sampler2D colormap;
uniform int steps;  // From level 0 to level 1.
uniform bool sobel;
uniform bool covers;
uniform bool empty_takes_background;
uniform vec3 background;

out vec4 color;

float level_at(int right, int up) {
  ivec2 pixel = clamp(ivec2(gl_FragCoord.xy) + ivec2(right, up), ivec2(0), textureSize(levels, 0) - 1);
  return max(texelFetch(levels, pixel, 0).r, 0.0);
}

float edge_strength() {
  float rising = level_at(1, 1) - level_at(-1, -1), falling = level_at(1, -1) - level_at(-1, 1);
  vec2 gradient = vec2(rising + falling + 2.0 * (level_at(1, 0) - level_at(-1, 0)),
                       rising - falling + 2.0 * (level_at(0, 1) - level_at(0, -1)));
  return min(length(gradient), 1.0);
}

// In the CPU's steps and with its rounding, so that errors do not add up over several layers.
vec3 color_of(float level) {
  int last = textureSize(colormap, 0).x - 1;
  float position = floor(level * float(steps) + 0.5) * (float(last) / float(steps));
  int entry = min(int(position), last - 1);
  vec3 exact = mix(texelFetch(colormap, ivec2(entry, 0), 0).rgb, texelFetch(colormap, ivec2(entry + 1, 0), 0).rgb,
                   position - float(entry));
  return floor(exact * 255.0 + 0.51) / 255.0;
}

void main() {
  float level = sobel ? edge_strength() : texelFetch(levels, ivec2(gl_FragCoord.xy), 0).r;
  color = vec4(level < 0.0 && empty_takes_background ? background : color_of(max(level, 0.0)), 1.0);
  if (covers) color.a = max(color.r, max(color.g, color.b));
}
