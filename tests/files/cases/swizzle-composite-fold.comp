// Looking through shuffles, inserts and constructors must follow each lane to its real source.
// src = {1, 2, 3, 4, 5, 6, 7, 8} must give dst = {43, 6, 8, 4, 7, 3, 4, 1}.
// target: vulkan1.1
#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uvec4 src[2]; uint dst[8]; };

struct Pair { uvec3 near; uvec2 far[2]; };

void main() {
    uvec4 a = src[0], b = src[1];
    uvec2 upper = a.wz;
    dst[0] = upper.x * 10u + upper.y;

    uvec4 joined = uvec4(a.x, b.yw, upper.x);
    dst[1] = joined.y;
    dst[2] = joined.wzyx.yx.x;
    dst[3] = joined.w;

    Pair p = Pair(b.zxy, uvec2[2](upper, a.xy));
    Pair old = p;
    p.far[0].yx = p.near.xz;
    dst[4] = p.far[0].y;
    dst[5] = old.far[0].y;

    a.xw = a.wx;
    dst[6] = a.x;
    dst[7] = a.w;
}
