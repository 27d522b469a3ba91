// Integer division truncates towards zero: it neither cancels against a multiply, nor becomes a plain
// shift, nor (when unsigned) lets a negation through. A large modulus must not overflow when folded.
// src = {-23, 1073741827, 13, 0} must give dst = {-20, -2, 3, -4, 1431655761, -3, 1500000000}.
// target: vulkan1.1
#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int src[4]; int dst[7]; };

int remainderOf(int a, int b) { return a % b; }

void main() {
    uint n = uint(src[2]);
    dst[0] = (src[0] / 10) * 10;
    dst[1] = src[0] / 8;
    dst[2] = (src[1] * 4) / 4;
    dst[3] = int(-(n / 3u));
    dst[4] = int((-n) / 3u);
    dst[5] = src[0] >> 3;
    dst[6] = remainderOf(1500000000, 1900000000) + src[3];
}
