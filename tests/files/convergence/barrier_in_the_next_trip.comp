// A continue target does not reconverge the next trip either, so the early return needs a merge block although
// nothing follows it.
// run: simplify saturate size
// check: OpControlBarrier
// check: OpSwitch
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint n; uint d[]; };
shared uint s[64];
void add(uint t, uint i) {
  if (d[t] > i) { if (d[t + 64] == 0) return; s[t] = 1; }
  s[t] += i;
}
void main() {
  uint t = gl_LocalInvocationIndex;
  for (uint i = 0; i < n; ++i) {
    barrier();
    add(t, i);
  }
  d[t] = s[t];
}
