// Both barriers must follow a merge block inside the loop's body, where all invocations have reconverged (SPIR-V
// 2.2.5). A continue target promises that only under MaximallyReconvergesKHR, so the early return must not become a
// branch to one.
// target: vulkan1.2
// run: simplify saturate size
// check: OpLoopMerge
// check: OpSwitch
// check: OpControlBarrier
// check-count: 2 OpControlBarrier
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
    add(t, i);
    barrier();
    if (t < 32) d[t] = s[63 - t];
    barrier();
  }
}
