// A passthrough input is an output as well, so it stays although no code reads it.
// target: vulkan1.2
// run: simplify saturate size
// check: BuiltIn Position
// check-count: 1 OpDecorate %uv PassthroughNV
#version 450
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;
layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];
layout(location = 0, passthrough) in vec2 uv[];
layout(push_constant) uniform P { int layer; };
void main() { gl_Layer = layer; }
