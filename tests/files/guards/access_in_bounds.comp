// An access chain that is in bounds for sure is shared between branches. One into a runtime array is not.
// run: simplify saturate size
// check-count: 1 OpAccessChain ...int_7
// check-count: 2 OpAccessChain ...int_5
#version 450
layout(binding = 0) buffer Data { uint count, done, fixed_length[8], rest[]; };
void main() {
  uint n = count;
  if (n > 100u) { fixed_length[7] = 1u; rest[5] = 1u; }
  done = 1u;
  if (n > 200u) { fixed_length[7] = 2u; rest[5] = 2u; }
}
