#version 330 core
// One triangle that covers the viewport, for passes that do their work in the fragment shader.

out vec2 place;  // From 0 to 1 across the viewport.

void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(place * 2.0 - 1.0, 0.0, 1.0);
}
