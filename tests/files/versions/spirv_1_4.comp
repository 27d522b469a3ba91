// SPIR-V 1.4. The entry point lists every global that it uses, and structs are copied with OpCopyLogical.
// target: spv1.4
// run: none
// check: OpEntryPoint ... %seen
// check: OpCopyLogical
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
