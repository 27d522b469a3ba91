#version 310 es
// SPIRV-Cross writes no expression that nothing uses, so this input is GLSL ES 1.00 in spite of its shift.
// target: vulkan1.0
// run: simplify saturate size
// check-not: Trunc
precision highp float;
precision highp int;
layout(binding = 0) uniform P { int mode; int count; vec4 t[3]; } p;
layout(location = 0) in vec4 uv;
layout(location = 0) out vec4 result;

void main() {
  p.mode >> p.count;
  result = vec4(float(int(uv.x)));
}
