#version 310 es
// For GLSL ES 1.00, SPIRV-Cross turns a switch into ifs, but not a case that has no block of its own.
// target: vulkan1.0
// run: simplify saturate size
// check-count: 5 OpLabel
precision highp float;
layout(binding = 0) uniform P { int mode; } p;
layout(location = 0) in vec4 uv;
layout(location = 0) out vec4 result;

void main() {
  result = uv;
  switch (p.mode) {
    case 0: break;
    case 1: result.x = 1.0; break;
    default: result.y = 2.0; break;
  }
}
