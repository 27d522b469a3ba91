// With SignedZeroInfNanPreserve, x*0, x+0, x-x and x==x are not identities.
// src = {-0.0, +inf, NaN, -3.0} must give dst = {0, 1, 1, 0, 0x80000000, 0}:
// -0+0 is +0, inf*0 and inf-inf are NaN, NaN differs from itself, -3*0 is -0, 0-(+0) is +0.
// target: vulkan1.1
#version 450
#extension GL_EXT_spirv_intrinsics : require
// SignedZeroInfNanPreserve for 32-bit floats.
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 32);
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float src[4]; uint dst[6]; };

// Which NaN comes out is not specified, so every NaN is reported as 1.
uint bitsOrOne(float x) { return isnan(x) ? 1u : floatBitsToUint(x); }

void main() {
    float zero = 0.0;
    float a = src[0], b = src[1], c = src[2], d = src[3];
    dst[0] = bitsOrOne(a + zero);
    dst[1] = bitsOrOne(b * zero);
    dst[2] = bitsOrOne(b - b);
    dst[3] = uint(c == c);
    dst[4] = bitsOrOne(d * zero);
    dst[5] = bitsOrOne(zero - (a + zero));
}
