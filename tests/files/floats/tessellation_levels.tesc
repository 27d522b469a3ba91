// Neighbouring patches must agree on the level of their common edge, or a crack opens.
// run: simplify saturate size
// check-count: 1 OpFMul ... %float_3
// check-count: 1 OpFMul ... %float_15
#version 450
layout(vertices = 3) out;
layout(location = 0) in vec2 size[];
layout(location = 0) patch out float other;

void main() {
  gl_TessLevelOuter[0] = (size[0].x * 3.0) * 5.0;
  other = (size[0].y * 3.0) * 5.0;
}
