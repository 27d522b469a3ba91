// wgpu refuses OpSMod of vectors, so two scalar ones stay apart.
// target: vulkan1.1
// run: simplify saturate size
// check-count: 2 OpSMod %int
#version 450
layout(binding = 0) buffer Data { ivec2 pair; };

void main() {
  ivec2 v = pair;
  pair = ivec2(v.x % 3, v.y % 5);
}
