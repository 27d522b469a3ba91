// Dropping the unused member leaves no dead load or store behind with an undefined pointer.
// target: vulkan1.1
// flags: --eliminate-dead-members
// run: simplify saturate size
// check-not: OpUndef
// check-not: "unused"
// check-count: 1 OpStore
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint used; uint unused; uint k; };
uint counts[3] = uint[3](1u, 2u, 3u);
void main() { counts[k % 3u] += 1u; used = 1u; }
