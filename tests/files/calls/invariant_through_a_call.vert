// What feeds an Invariant output stays as it is written, in a callee too. The same code elsewhere is simplified.
// run: simplify saturate size
// check: OpFAdd ... %float_1
// check: OpFAdd ... %float_2
// check: OpFAdd ... %float_3
#version 450
layout(location = 0) in vec2 v;
layout(location = 0) invariant out float steady;
layout(location = 1) out float free;

float exact(float x) { return (x + 1.0) + 2.0; }
float loose(float x) { return (x + 1.0) + 2.0; }

void main() {
  steady = exact(v.x);
  free = loose(v.y);
}
