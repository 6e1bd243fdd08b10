#version 330 core
// Stretches a texture over the viewport.

uniform sampler2D source;
uniform bool top_row_first;

in vec2 place;
out vec4 color;

void main() { color = texture(source, vec2(place.x, top_row_first ? 1.0 - place.y : place.y)); }
