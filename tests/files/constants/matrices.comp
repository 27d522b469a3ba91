// The determinant and the inverse of a constant fold, unless it is singular. Only the unit matrix is left out.
// run: simplify saturate
// check-not: Determinant
// check-count: 1 MatrixInverse
// check: OpConstant %float -1
// check-not: OpVectorTimesMatrix
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { vec2 v, w; float r; mat2 open; };
void main() {
  mat2 m = mat2(1.0, 2.0, 3.0, 4.0), singular = mat2(1.0, 2.0, 2.0, 4.0), unit = mat2(1.0), shear = mat2(1.0, 0.0, 0.5, 1.0);
  r = determinant(m) + inverse(m)[0][1];
  open = inverse(singular);
  v = unit * v * unit;
  w = shear * w;
}
