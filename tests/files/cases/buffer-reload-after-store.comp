// A buffer inside a descriptor array is writable (also as Uniform + BufferBlock, for Vulkan 1.0), and
// two different indices may name one cell: loads must not be merged or hoisted across these stores.
// pick = {2, 6} and cell = {0, 0, 7, 0} must give dst = {7, 8, 64} and leave cell[2] at 64.
// target: vulkan1.1
#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint pick[2]; uint cell[4]; uint dst[3]; } pool[1];

void main() {
    uint from = pool[0].pick[0] & 3u, to = pool[0].pick[1] & 3u;
    uint first = pool[0].cell[from];
    pool[0].cell[to] = first + 1u;
    uint second = pool[0].cell[from];
    for (int i = 0; i < 3; ++i) pool[0].cell[to] = pool[0].cell[from] * 2u;
    pool[0].dst[0] = first;
    pool[0].dst[1] = second;
    pool[0].dst[2] = pool[0].cell[from];
}
