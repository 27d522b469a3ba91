// A need passes through workgroup memory and a buffer that is read back. Other memory is not held to it.
// run: simplify saturate size
// check-count: 2 OpFMul ... %float_3
// check-count: 1 OpFMul ... %float_21
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { vec4 given[]; };
layout(binding = 1) buffer Out { vec4 results[]; };
layout(binding = 2) coherent buffer Scratch { float scratch[]; };
shared float hashed[4], smooth_[4];

void main() {
  uint i = gl_LocalInvocationIndex;
  vec4 v = given[i];
  hashed[i] = (v.x * 3.0) * 5.0;
  smooth_[i] = (v.y * 3.0) * 7.0;
  scratch[i] = (v.z * 3.0) * 9.0;
  barrier();
  results[i] = vec4(fract(hashed[i ^ 1]), smooth_[i ^ 1], floor(scratch[i ^ 1]), 0.0);
}
