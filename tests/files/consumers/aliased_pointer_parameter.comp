// Older validators want a physical pointer that is passed by value to say whether it aliases. f(p, p) does.
// target: vulkan1.2
// run: simplify saturate size
// check: OpDecorate %a Aliased
// check: OpDecorate %b Aliased
// check-not: Restrict
#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Ref { float x[]; };
layout(push_constant) uniform P { Ref p, q, r; };
#define S(i) a.x[i] = s; b.x[i] = 2.0 * s; s += sin(a.x[i]);
#define S8(i) S(i) S(i+1) S(i+2) S(i+3) S(i+4) S(i+5) S(i+6) S(i+7)
float f(Ref a, Ref b) { float s = 1.0; S8(0) S8(8) S8(16) return s; }
void main() { r.x[0] = f(p, q); r.x[1] = f(q, r); r.x[2] = f(p, p); }
