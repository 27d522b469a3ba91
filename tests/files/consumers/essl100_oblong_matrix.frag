#version 310 es
// GLSL ES 1.00 has only square matrices, so the offset does not become a third column.
// target: vulkan1.0
// run: simplify saturate size
// check-not: OpTypeMatrix %v2float 3
precision highp float;
precision highp int;
layout(binding = 0) uniform P { int mode; int count; vec4 t[3]; } p;
layout(location = 0) in vec4 uv;
layout(location = 0) out vec4 result;

void main() {
  float c = cos(uv.z), s = sin(uv.z);
  result = vec4(sin(mat2(c, -s, s, c) * uv.xy + 3.0), 0.0, 1.0);
}
