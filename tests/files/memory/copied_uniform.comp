// A local copy of a uniform array is not needed. A storage buffer may change after the copy, so its copy stays.
// run: simplify saturate size
// check-not: %steady = OpVariable
// check: %changing = OpVariable
#version 450
layout(binding = 0) uniform Settings { vec4 weights[4]; };
layout(binding = 1) buffer Data { uint i; float values[4]; vec4 result; };

void main() {
  vec4 steady[4] = weights;
  float changing[4] = values;
  values[1] = 0.0;
  result = steady[i & 3u] * changing[i & 3u];
}
