// A compute shader is no GLSL ES 3.00 anyway, so a shift and a mask may become a bit field.
// target: vulkan1.1
// run: size
// check: OpBitFieldUExtract
#version 450
layout(binding = 0) buffer Data { uint word, result; };

void main() { result = (word >> 8) & 255u; }
