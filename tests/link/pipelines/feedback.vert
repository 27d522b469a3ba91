// Transform feedback captures what the fragment stage does not read, and a constant that it does.
// Locations: 4
#version 460
#extension GL_GOOGLE_include_directive : require
#include "corners.glsl"
layout(xfb_buffer = 0, xfb_stride = 32) out;
layout(location = 0) out vec4 unused;
layout(location = 2, xfb_offset = 0) out vec3 captured;
layout(location = 3, xfb_offset = 12) out float one;
layout(location = 4) out Block { layout(xfb_offset = 16) vec2 taken; } block;
layout(location = 6) out vec2 uv;
void main() {
  gl_Position = corner(gl_VertexIndex);
  unused = numbers(gl_VertexIndex, 1);
  captured = numbers(gl_VertexIndex, 2).xyz;
  one = 1;
  block.taken = numbers(gl_VertexIndex, 3).xy;
  uv = numbers(gl_VertexIndex, 4).xy;
}
