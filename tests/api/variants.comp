// Specialization constants that no type depends on, in code, in expressions and in the workgroup's size.
#version 450
layout(local_size_x_id = 7) in;
layout(constant_id = 0) const bool kBlur = false;
layout(constant_id = 1) const int kTaps = 2;
layout(constant_id = 2) const float kGain = 1.0;
layout(binding = 0) buffer Data { float result; ivec2 steps; uint width; };
layout(binding = 1) buffer Blur { float weights[]; };

const bool kIsWide = kBlur && kTaps > 1;
const ivec2 kSteps = ivec2(kTaps, -kTaps * 3);

void main() {
  float sum = 0.5;
  for (int i = 0; kIsWide && i < kTaps; ++i) sum += weights[i];
  result = sum * kGain;
  steps = kSteps;
  width = gl_WorkGroupSize.x;
}
