// A NonWritable table keeps its initializer when it is inlined into a branch, since it may not be stored to.
// target: vulkan1.2
// run: simplify saturate size
// check: OpDecorate %indexable NonWritable
// check-not: OpStore %indexable
#version 450
layout(location = 0) flat in int n;
layout(location = 0) out float c;
#define TEN 0., 1., 2., 3., 4., 5., 6., 7., 8., 9.
#define HUNDRED TEN, TEN, TEN, TEN, TEN, TEN, TEN, TEN, TEN, TEN
const float t[300] = float[](HUNDRED, HUNDRED, HUNDRED);
float f(int i) { return t[i]; }
void main() { c = 0; if (n > 0) c = f(5); }
