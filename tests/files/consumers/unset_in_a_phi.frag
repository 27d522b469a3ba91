// The driver may take the angle for whatever suits it, as it could in the input. For size, zero is shorter.
// run: saturate
// check-not: OpUndef
// check-count: 1 OpVariable ... Function
// run: simplify size
// check-not: OpUndef
// check-not: OpVariable ... Function
#version 450
layout(location = 0) in vec4 a;
layout(location = 0) out float result;
void main() {
  float angle;
  if (a.x > 0.0) angle = atan(a.y, a.z) * exp(a.w);
  result = sin(angle);
}
