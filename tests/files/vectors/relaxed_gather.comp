// 100000.5 is only an operand of a highp product, so it joins no RelaxedPrecision vector, in which it could
// become infinite. Only the load and the square are relaxed.
// run: simplify saturate size
// check-count: 3 RelaxedPrecision
#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { vec2 h; mediump float m; vec2 r; };
void main() {
  vec2 p = h;
  mediump float k = m;
  k *= k;
  r = vec2(p.x * k, p.y * 100000.5);
}
