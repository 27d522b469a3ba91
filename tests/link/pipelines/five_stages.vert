// What dies in the last stage dies in all, and a constant of the first reaches the last.
// Locations: 2 4 2 1
#version 460
#extension GL_GOOGLE_include_directive : require
#include "corners.glsl"
layout(location = 0) out vec4 place;
layout(location = 1) out vec4 doomed;
layout(location = 2) out vec2 uv;
layout(location = 3) out float half_one;
layout(location = 4) out float weight;
void main() {
  place = corner(gl_VertexIndex);
  gl_Position = exp(place);
  doomed = exp(numbers(gl_VertexIndex, 1));
  uv = numbers(gl_VertexIndex, 2).xy;
  half_one = 0.5;
  weight = numbers(gl_VertexIndex, 3).x;
}
