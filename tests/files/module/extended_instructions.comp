// Instructions that give two results, through a pointer or in a struct, and matrix functions.
// run: none simplify saturate
// check-count: 1 OpIAddCarry
// check-count: 1 OpSMulExtended
// check-count: 1 MatrixInverse
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { mat2 matrix; vec2 floats; uvec2 words; ivec2 ints; };

void main() {
  floats.x = modf(floats.x, floats.y) + frexp(floats.y, ints.x);
  words.x = uaddCarry(words.x, words.y, words.y);
  imulExtended(ints.x, ints.y, ints.x, ints.y);
  matrix = inverse(matrix) * determinant(matrix);
}
