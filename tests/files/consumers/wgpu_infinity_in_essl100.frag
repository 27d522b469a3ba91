#version 310 es
// Where GLSL ES 1.00 must take it too, an infinite constant is written as a division.
// target: vulkan1.0
// run: simplify saturate size
// check-not: OpConstant %float 0x1p+128
// check-not: OpBitcast
// check: OpFDiv %v4float
precision highp float;
precision highp int;
layout(binding = 0) uniform P { int mode; int count; vec4 t[3]; } p;
layout(location = 0) in vec4 uv;
layout(location = 0) out vec4 result;

void main() {
  float large = 1e30;
  result = vec4(large * large, 1.0, -large * large, 0.0);
}
