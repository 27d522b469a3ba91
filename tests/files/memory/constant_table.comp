// A local that is filled once with constants starts with them, and equal tables are one. One that is also given a
// computed value keeps its stores.
// run: simplify saturate size
// check-count: 2 OpVariable ... Function
// check: OpVariable ... Function %
// check-count: 5 OpStore
#version 450
layout(binding = 0) buffer Data { uint i, j, results[2]; };
const uint kPrimes[4] = uint[](2u, 3u, 5u, 7u);

void main() {
  uint filled[4];
  filled[0] = 2u; filled[1] = 3u; filled[2] = 5u; filled[3] = 7u;
  uint mixed[3];
  mixed[0] = 11u; mixed[1] = j; mixed[2] = 13u;
  uint sum = filled[i & 3u] + filled[2];
  for (uint k = 0u; k < (j & 7u); ++k) sum += kPrimes[k & 3u];
  results[0] = sum;
  results[1] = mixed[i % 3u];
}
