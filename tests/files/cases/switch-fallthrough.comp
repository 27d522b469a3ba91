// Shared labels, fallthrough, a default in the middle, and continue or return from inside a switch.
// src = {0, 1, 2, 3, 4, 5, 6, 9} must give dst = {127, 127, 27, 347, 47, 5, 99, 347}.
// target: vulkan1.1
#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint src[8]; uint dst[8]; };

uint trace(uint key) {
    uint path = 0u;
    for (int once = 0; once < 1; ++once) {
        switch (key) {
        case 0u:
        case 1u: path = path * 10u + 1u;
        case 2u: path = path * 10u + 2u; break;
        default: path = path * 10u + 3u;
        case 4u: path = path * 10u + 4u; break;
        case 5u: path = 5u; continue;
        case 6u: return 99u;
        }
        path = path * 10u + 7u;
    }
    return path;
}

void main() {
    for (int i = 0; i < 8; ++i) dst[i] = trace(src[i]);
}
