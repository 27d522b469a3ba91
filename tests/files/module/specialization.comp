// Specialization constants keep their ids, in expressions, array lengths, conditions and the workgroup
// size.
// target: vulkan1.1
// run: none simplify saturate
// check-count: 4 SpecId
// check: OpSpecConstantOp
// check: OpTypeArray %float
#version 450
layout(local_size_x_id = 3) in;
layout(constant_id = 0) const int count = 2;
layout(constant_id = 1) const bool is_scaled = true;
layout(constant_id = 2) const float scale = 0.5;
const int doubled = count * 2;
const ivec2 range = ivec2(count, doubled - 1);
layout(binding = 0) buffer Data { float values[4]; };

void main() {
  float copy[doubled];
  for (int i = 0; i < doubled; ++i) copy[i] = values[i & 3];
  values[0] = is_scaled ? copy[range.y] * scale : copy[range.x];
}
