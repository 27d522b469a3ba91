// Stores to two lanes of a vector may be joined only if nothing between them may write the same lane. With k = j = 1,
// the store through p[k] comes last, so r[2] is b.
// target: vulkan1.2
#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float v[16]; float r[16]; };
void main() {
    uint k = uint(v[0]) & 1u, j = uint(v[1]) & 1u;
    float a = v[2], b = v[3], c = v[4];
    vec2 p[2];
    p[j] = vec2(a);
    p[1u - j] = vec2(c);
    r[0] = p[k].y + b;
    p[1].x = a;
    p[k].x = b;
    float other = p[0].x;
    p[1].y = c;
    vec2 chosen = p[j];
    r[1] = other; r[2] = chosen.x; r[3] = chosen.y;
}
