// Variables that nothing reads go, and so does a private one that only ever holds one constant.
// run: simplify saturate size
// check-not: %unread = OpVariable
// check-not: %scale = OpVariable
// check: %passed_on = OpVariable
// check: OpControlBarrier
#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer Data { uint results[2]; };
shared uint unread[2], passed_on[2];
uint scale = 3u;

void main() {
  uint me = gl_LocalInvocationIndex & 1u;
  unread[me] = me;
  passed_on[me] = me * scale;
  barrier();
  results[me] = passed_on[1u - me];
}
