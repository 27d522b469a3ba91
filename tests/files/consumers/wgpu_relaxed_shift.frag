#version 310 es
// The division becomes an unsigned shift, which must not be relaxed as the signed division was.
// target: vulkan1.1
// run: simplify saturate size
// check: OpShiftRightLogical %uint
// check-not: OpSDiv
precision mediump int;
layout(location = 0) flat in int n;
layout(location = 0) out int result;

void main() { result = max(n & 1023, 7) / 4; }
