// What feeds an Invariant output stays as it is written, in a callee too. The same code elsewhere is simplified.
// run: simplify saturate size
// check: OpFMul ... %float_3
// check: OpFMul ... %float_5
// check: OpFMul ... %float_15
#version 450
layout(location = 0) in vec2 v;
layout(location = 0) invariant out float steady;
layout(location = 1) out float free;

float exact(float x) { return (x * 3.0) * 5.0; }
float loose(float x) { return (x * 3.0) * 5.0; }

void main() {
  steady = exact(v.x);
  free = loose(v.y);
}
