// A missed optimization: each condition follows from the bits and ranges alone. The output should
// have no branch and no binding 1.
// src = {6} must give dst = {7, 6, 1}.
// target: vulkan1.1
// run: simplify saturate
// check-not: OpBranchConditional
// check-not: OpSelect
// check-not: Binding 1
#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint src[1]; uint dst[3]; };
layout(std430, binding = 1) readonly buffer Fallback { uint spare[3]; };

void main() {
    uint odd = src[0] | 1u;
    uint nibble = src[0] & 15u;
    if (odd != 0u) dst[0] = odd;
    else dst[0] = spare[0];
    if (nibble < 16u) dst[1] = nibble;
    else dst[1] = spare[1];
    if (((src[0] << 4) & 8u) == 0u) dst[2] = 1u;
    else dst[2] = spare[2];
}
