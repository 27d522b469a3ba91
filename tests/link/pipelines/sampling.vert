// An unread `sample` input still shades by sample, and `interpolateAt` needs its variable.
// Locations: 3
#version 460
#extension GL_GOOGLE_include_directive : require
#include "corners.glsl"
layout(location = 1) out vec3 per_sample;
layout(location = 3) out vec2 shifted;
layout(location = 5) out vec2 middle;
void main() {
  gl_Position = corner(gl_VertexIndex);
  per_sample = vec3(1);
  shifted = vec2(numbers(gl_VertexIndex, 1).x, 0.5);
  middle = numbers(gl_VertexIndex, 2).xy;
}
