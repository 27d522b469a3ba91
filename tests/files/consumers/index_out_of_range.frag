#version 310 es
// wgpu and GLSL refuse a constant index that is out of range, even where it never runs.
// target: vulkan1.0
// run: simplify saturate size
// check-not: OpAccessChain ... %int_3
// check-count: 1 OpVariable ... Function %int_3
precision highp float;
precision highp int;
layout(binding = 0) uniform P { int mode; int count; vec4 t[3]; } p;
layout(location = 0) in vec4 uv;
layout(location = 0) out vec4 result;

vec4 at(int i) { return i < p.count ? p.t[i] : uv; }

void main() { result = at(3); }
