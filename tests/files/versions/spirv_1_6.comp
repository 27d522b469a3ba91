// SPIR-V 1.6. The workgroup size is given by ids.
// target: vulkan1.3
// run: none simplify saturate
// check: OpExecutionModeId %main LocalSizeId
#version 450
layout(local_size_x_id = 0) in;
struct Pair { vec2 low, high; };
layout(binding = 0) buffer Data { Pair pairs[2]; int key; };
shared int seen;

void main() {
  Pair pair = pairs[0];
  seen = key;
  barrier();
  if (seen > 0) pair.low = pair.high;
  pairs[1] = pair;
}
