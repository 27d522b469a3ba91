// A shader with a specialization constant of each kind.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 7) in;
layout(constant_id = 0) const bool kBlur = false;
layout(constant_id = 1) const int kTaps = 2;
layout(constant_id = 2) const float kGain = 1.0;
layout(constant_id = 3) const int16_t kBias = 0s;
layout(constant_id = 4) const uint64_t kMask = 1ul;
layout(binding = 0) buffer Data { float result; int bias; uint64_t mask; uint index; };
layout(binding = 1) buffer Blur { float weights[]; };

void main() {
  float taps[kTaps * 2];
  for (int i = 0; i < kTaps * 2; ++i) taps[i] = kBlur && kTaps > 1 ? weights[i] : 0.5;
  result = taps[index % uint(kTaps * 2)] * kGain;
  bias = int(kBias);
  mask = kMask + gl_WorkGroupSize.x;
}
