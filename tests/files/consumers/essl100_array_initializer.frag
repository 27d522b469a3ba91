#version 310 es
// GLSL ES 1.00 has no array constructors, so a table that is filled by stores gets no initializer.
// target: vulkan1.0
// run: simplify saturate size
// check-not: OpConstantComposite %_arr...
precision highp float;
precision highp int;
layout(binding = 0) uniform P { int mode; int count; vec4 t[3]; } p;
layout(location = 0) in vec4 uv;
layout(location = 0) out vec4 result;

void main() {
  float w[3];
  w[0] = 0.2;
  w[1] = 0.5;
  w[2] = 0.3;
  result = uv;
  for (int k = 0; k < p.count; ++k) result += p.t[k] * w[k] * sin(result.x * uv.z + result.y);
}
