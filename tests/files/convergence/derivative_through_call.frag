// slope() takes a derivative of its argument, which reads the neighbours in the other arm too. So the sine must stay
// before the branch, as it does when the derivative is inline.
// target: vulkan1.2
// run: simplify saturate size
// check: Sin
// check: OpSelectionMerge
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out float c;
layout(binding = 0) buffer B { float d[]; };
// Too long to be inlined three times.
#define S(i) d[i] = d[i + 1] * s;
#define S8(i) S(i) S(i + 2) S(i + 4) S(i + 6) S(i + 8) S(i + 10) S(i + 12) S(i + 14)
float slope(float x) { float s = dFdx(x); S8(0) S8(16) S8(32) S8(48) S8(64) return s; }
void main() {
    float wave = sin(uv.x);
    c = slope(uv.x) + slope(uv.y);
    if (uv.y > 0.5) c = slope(wave);
}
