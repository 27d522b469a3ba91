// Invariants leave a loop until it holds as many registers as it may, so some of these 96 lanes stay in it.
// run: simplify saturate size
// check: Sin
// check: OpLoopMerge
// check: Sin
#version 450
layout(binding = 0) uniform U { int n; };
layout(location = 0) in vec4 phase;
layout(location = 0) out vec4 c;
#define S(k) sum = cos(max(sum, sin(phase + (k + 0.5))));
#define S8(k) S(k) S(k + 1) S(k + 2) S(k + 3) S(k + 4) S(k + 5) S(k + 6) S(k + 7)
void main() {
  vec4 sum = vec4(0);
  for (int i = 0; i < n; ++i) { S8(1) S8(9) S8(17) }
  c = sum;
}
