// wgpu refuses OpLogicalAnd of vectors, which a product of two steps invites.
// target: vulkan1.1
// run: simplify saturate size
// check-not: OpLogicalAnd %v2bool
// check-not: OpLogicalOr %v2bool
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
void main() { vec2 inside = step(vec2(0.0), uv) * step(uv, vec2(1.0)); result = vec4(inside.x * inside.y); }
