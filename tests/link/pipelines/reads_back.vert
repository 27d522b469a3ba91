// Outputs that only their own stage reads, also in a callee, and an early return.
// Locations: 1
#version 460
#extension GL_GOOGLE_include_directive : require
#include "corners.glsl"
layout(location = 0) out vec4 scratch;
layout(location = 1) out Block { vec2 first; vec2 second; } block;
layout(location = 3) out float early;
layout(location = 4) out float late;
void fill(int i) {
  scratch = numbers(i, 1);
  block.first = scratch.zw;
}
void main() {
  int i = gl_VertexIndex;
  fill(i);
  gl_Position = corner(i) + scratch / 16;
  block.second = block.first + scratch.yx;
  early = scratch.x;
  if (i > 100) return;
  late = scratch.x;
}
