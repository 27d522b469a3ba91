// SPIR-V 1.3. Buffers have their own storage class, and the entry point lists only inputs and outputs.
// target: spv1.3
// run: none simplify saturate
// check-not: OpEntryPoint ... %seen
// check: OpVariable ... StorageBuffer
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
