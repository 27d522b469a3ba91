// check() ends the invocation unless v.y is 1 to 3. The division and the access to t[v.y] are undefined otherwise, so
// they must stay after it.
// target: vulkan1.2
// run: simplify saturate size
// check: OpFunctionCall
// check: OpSDiv
// check: OpFunctionCall
// check: OpSDiv
// check-count: 2 OpSDiv
#version 450
#extension GL_EXT_terminate_invocation : enable
layout(binding = 0) uniform U { int t[4]; };
layout(location = 0) flat in ivec3 v;
layout(location = 0) out int c;
layout(binding = 1) buffer B { int d[]; };
#define S(i) d[i] = d[i+1] * x;
#define S8(i) S(i) S(i+2) S(i+4) S(i+6) S(i+8) S(i+10) S(i+12) S(i+14)
void check(int x) { if (x <= 0 || x > 3) terminateInvocation; S8(0) S8(16) S8(32) S8(48) S8(64) }
void main() {
  if (v.x > 0) { check(v.y); c = v.z / v.y + t[v.y]; } else { check(v.y); d[0] = 1; c = v.z / v.y - t[v.y]; }
}
