// wgpu refuses a constant that is infinite or NaN, so one that folding finds is written as its bits.
// target: vulkan1.1
// run: simplify saturate size
// check-not: OpConstant %float 0x1p+128
// check: OpBitcast %float ..._2139095040
#version 450
layout(binding = 0) buffer Data { float v[16], r[16]; };

void main() {
  uint bits = 0x7f800000u;
  r[0] = uintBitsToFloat(bits);
}
