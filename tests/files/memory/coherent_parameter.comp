// The image is coherent only inside the function, so its parameter stays, although the argument is always the same.
// run: simplify saturate size
// check: OpDecorate %image Coherent
// check: %image = OpFunctionParameter
// check: OpImageWrite
#version 450
layout(binding = 0) uniform writeonly uimage2D plain;
void publish(coherent writeonly uimage2D image) { imageStore(image, ivec2(1), uvec4(1)); }
void main() { publish(plain); }
