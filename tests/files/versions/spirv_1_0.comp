// SPIR-V 1.0. Buffers are BufferBlock, and a select of vectors needs a vector of conditions.
// target: spv1.0
// run: none simplify saturate
// check: BufferBlock
#version 450
layout(local_size_x = 1) in;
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
