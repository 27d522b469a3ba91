#version 310 es
// GLSL ES 1.00 has no `trunc`, no unsigned integers and no functions of integers.
// target: vulkan1.0
// run: simplify saturate size
// check-not: Trunc
// check-not: OpULessThan
// check-not: OpULessThanEqual
// check-not: SMin
// check-not: SAbs
// check-not: = Op... %uint %...
precision highp float;
precision highp int;
layout(binding = 0) uniform P { int mode; int count; vec4 t[3]; } p;
layout(location = 0) in vec4 uv;
layout(location = 0) out vec4 result;

void main() {
  result = uv;
  result.x = float(int(uv.x));
  if (p.mode >= 0 && p.mode < 4) result.y = 1.0;
  result.z = float(p.mode < p.count ? p.mode : p.count);
  result.w = float(p.count < 0 ? -p.count : p.count);
}
