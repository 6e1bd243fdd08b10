#version 330 core
// One square for each sphere, facing the viewer. Its CPU twin is src/viewer/spheres_picture.cpp.

layout(location = 0) in vec4 sphere;    // The centre in the file's coordinates, and the radius.
layout(location = 1) in vec3 residual;  // What rounding the centre to floats left out.

uniform vec3 center;
uniform vec3 center_residual;
uniform vec3 period;      // 0 where an axis is open.
uniform mat4 view;        // From offsets in the file's axes to the screen's, in pixels.
uniform mat4 projection;  // From those to the clip cube; w is 1 over the magnification.
uniform float half_depth;
uniform float least_w;
uniform float least_radius;

out vec2 offset;  // From the sphere's centre, in pixels.
flat out float radius;
flat out vec2 z_and_reach;  // Of the centre, and from there to the front, before perspective.

void main() {
  vec3 coarse = sphere.xyz - center, fine = residual - center_residual;
  vec3 wraps = mix(vec3(0.0), floor((coarse + fine) / period + 0.5), greaterThan(period, vec3(0.0)));
  mat4 model = mat4(sphere.w);
  model[3] = vec4((coarse - wraps * period) + fine, 1.0);

  mat4 model_view = view * model;
  vec4 middle = projection * model_view[3];
  z_and_reach = vec2(model_view[3].z, length(model_view[0].xyz));
  radius = max(z_and_reach.y / middle.w, least_radius);
  offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (radius + 0.5);

  bool shown = -half_depth <= z_and_reach.x && z_and_reach.x < half_depth && middle.w > least_w;
  vec2 corner = middle.xy / middle.w + (projection * vec4(offset, 0.0, 0.0)).xy;
  gl_Position = shown ? vec4(corner, 0.0, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
