// A specialization constant is not its default: not as an array length, a trip count or a condition,
// and two with equal defaults are not equal. With src = {10}, the defaults must give dst = {21, 2, 1};
// specializing the optimized module with 0:5 and 1:3 must give {60, 5, 0}.
// target: vulkan1.1
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(constant_id = 0) const uint slots = 2u;
layout(constant_id = 1) const uint limit = 2u;
layout(std430, binding = 0) buffer Data { uint src[1]; uint dst[3]; };

void main() {
    uint scratch[slots];
    [[unroll]] for (uint i = 0u; i < slots; ++i) scratch[i] = src[0] + i;
    uint sum = 0u;
    [[unroll]] for (uint i = 0u; i < slots; ++i) sum += scratch[slots - 1u - i];
    dst[0] = sum;
    dst[1] = uint(scratch.length());
    if (slots == limit) dst[2] = 1u;
    else dst[2] = 0u;
}
