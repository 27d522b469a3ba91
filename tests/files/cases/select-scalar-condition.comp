// Before SPIR-V 1.4 an OpSelect of vectors needs a vector condition, so pushing a vector operation
// through a scalar select must not produce one: built for Vulkan 1.0 or 1.1, the output must validate.
// src = {3, 0, 0, 0} must give dst = {2, 4, 6, 8}; src[0] = 0 must give {0.5, 1, 1.5, 2}.
// target: vulkan1.1
#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uvec4 src; vec4 dst; };

void main() {
    vec4 ramp = vec4(1.0, 2.0, 3.0, 4.0);
    float gain = src.x > 2u ? 2.0 : 0.5;
    dst = ramp * gain;
}
