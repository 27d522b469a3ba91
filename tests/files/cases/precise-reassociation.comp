// Arithmetic marked NoContraction keeps its order, its roundings and its decoration, even once inlined.
// src = {16777216, 1, 3, 0.75} must give dst = {0, 1, 1, 50331652}. Cancelling the terms, dropping the
// rounding constant or factoring out src[2] would give 1, 0, 0.75 and 50331648.
// target: vulkan1.1
// run: simplify saturate
// check-count: 8 NoContraction
#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float src[4]; float dst[4]; };

// Returns the rounded sum and what the rounding lost.
vec2 sumAndError(float big, float small) {
    precise float sum = big + small;
    precise float kept = sum - big;
    precise float lost = small - kept;
    return vec2(kept, lost);
}

void main() {
    vec2 parts = sumAndError(src[0], src[1]);
    precise float rounded = (src[3] + 12582912.0) - 12582912.0;
    precise float spread = src[0] * src[2] + src[1] * src[2];
    dst[0] = parts.x;
    dst[1] = parts.y;
    dst[2] = rounded;
    dst[3] = spread;
}
