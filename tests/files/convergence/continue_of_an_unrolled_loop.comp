// The barrier followed the inner loop's merge block. With that loop gone, its `continue` must not become one of the
// outer loop.
// run: simplify saturate size
// check-count: 1 OpLoopMerge
// check: OpSwitch
// check: OpControlBarrier
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint n; uint d[]; };
void main() {
  uint t = gl_LocalInvocationIndex;
  for (uint i = 0; i < n; ++i) {
    do {
      if (d[t] > i) { if (d[t + 64] == 0) continue; d[t + 128] = 1; }
      d[t] += i;
    } while (false);
    barrier();
  }
}
