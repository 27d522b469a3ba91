// Unrolling keeps the trip count (<=, a step that overshoots, counting down, zero trips, do-while)
// and hands each carried value on one trip late, as the loop did.
// src = {1, 2} must give dst = {8, 13, 4710, 12, 951, 1, 2}.
// target: vulkan1.1
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint src[2]; uint dst[7]; };

void main() {
    uint older = src[0], newer = src[1];
    [[unroll]] for (uint i = 2u; i <= 5u; ++i) {
        uint next = older + newer;
        older = newer;
        newer = next;
    }
    dst[0] = older;
    dst[1] = newer;

    uint digits = 0u, k;
    [[unroll]] for (k = 3u; k < 11u; k += 3u) digits = digits * (k == 9u ? 100u : 10u) + k + src[0];
    dst[2] = digits;
    dst[3] = k;

    uint down = 0u;
    [[unroll]] for (int i = 9; i >= -2; i -= 4) down = down * 10u + uint(i) * src[0];
    dst[4] = down;

    uint untouched = src[0];
    [[unroll]] for (int i = 4; i < 4; ++i) untouched = 0u;
    dst[5] = untouched;

    uint once = src[0];
    int j = 7;
    [[unroll]] do { once *= 2u; } while (++j < 3);
    dst[6] = once;
}
