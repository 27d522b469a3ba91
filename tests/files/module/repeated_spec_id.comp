// Declarations of one SpecId become one, unless their defaults or their names differ.
// run: simplify saturate size
// needs: 2025
// check-count: 1 OpDecorate ... SpecId 0
// check-count: 2 OpDecorate ... SpecId 1
// check: %width = OpSpecConstant
#version 460
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 0) const uint width = 1;
layout(constant_id = 1) const uint height = 8;
layout(binding = 0) buffer Data { uint r[3]; };

void main() {
  r[0] = gl_WorkGroupSize.x;
  r[1] = width;
  r[2] = height;
}
