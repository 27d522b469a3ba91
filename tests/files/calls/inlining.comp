// A small function is inlined everywhere, and a large one only if it has one call.
// run: simplify saturate size
// check-not: OpName %small
// check-not: OpName %once
// check-count: 4 OpFunctionCall
#version 450
layout(binding = 0) buffer Data { uint a, b, c, d, results[4]; };

#define ROUND x = (x ^ (x >> 7)) * x + (x << 3);
uint small(uint x) { return x * x; }
#define ROUNDS ROUND ROUND ROUND ROUND ROUND ROUND
uint large(uint x) { ROUNDS ROUNDS ROUNDS ROUNDS ROUNDS ROUNDS ROUNDS ROUNDS return x; }
uint once(uint x) { ROUND x += 1u; ROUND ROUND ROUND ROUND return x; }

void main() {
  uvec4 x = uvec4(a, b, c, d);
  results[0] = large(small(x.x));
  results[1] = large(small(x.y));
  results[2] = large(once(x.z));
  results[3] = large(x.w);
}
