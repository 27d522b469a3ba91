// GLSL ES 3.00 has shifts and masks, but no bit fields.
// target: vulkan1.1
// run: simplify saturate size
// check-not: OpBitFieldUExtract
#version 450
layout(binding = 0) uniform P { uint word; };
layout(location = 0) out uint result;

void main() { result = (word >> 8) & 255u; }
