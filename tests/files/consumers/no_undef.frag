// Some old drivers crash on any OpUndef, and the input has none.
// target: vulkan1.0
// run: none simplify saturate size
// check-not: OpUndef
// check: OpStore
#version 450
layout(location = 0) in vec4 a;
layout(location = 0) out vec4 result;
bool hit(vec4 q, out float t) { for (int i = 0; i < int(q.w); ++i) { if (q[i & 3] > 1.0) { t = q.x * float(i); return true; } } return false; }
void main() {
    vec4 c; c.x = a.y * 2.0; c.yz = a.xx; c.w = 1.0;
    float t;
    if (hit(a, t)) c.x += t;
    result = c;
}
