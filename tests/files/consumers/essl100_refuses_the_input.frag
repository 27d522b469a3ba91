#version 310 es
// With a shift the input is no GLSL ES 1.00 anyway, so the output may use what that lacks.
// target: vulkan1.0
// run: simplify saturate size
// check: OpConstantComposite %_arr...
// check-count: 1 Trunc
// check-count: 1 SMin
// check-count: 1 SAbs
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
  result.x += float(int(uv.x)) + float(p.mode >> p.count);
  result.z += float(p.mode < p.count ? p.mode : p.count);
  result.w += float(p.count < 0 ? -p.count : p.count);
}
