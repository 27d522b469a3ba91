// A float that one arm only moves must not pass through arithmetic, which may flush a denormal or change a NaN.
// run: saturate size
// check: OpVectorTimesScalar
// check: OpSelect %v4float
#version 450
layout(location = 0) in vec4 color;
layout(location = 1) flat in int is_dim;
layout(location = 0) out vec4 result;
void main() { vec4 v = color; if (is_dim != 0) v *= 0.3; result = v; }
