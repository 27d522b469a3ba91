// Blocks, arrays, matrices, `Component` and doubles, each read in part.
// Locations: 7
#version 460
#extension GL_GOOGLE_include_directive : require
#include "corners.glsl"
struct Light { vec2 place; float power[2]; };
layout(location = 0) out Block { vec3 a; mat2 turn; Light light; } block;
layout(location = 6) out vec2 indexed[3];
layout(location = 9, component = 0) out vec2 low;
layout(location = 9, component = 2) out vec2 high;
layout(location = 10) out dvec3 wide;
layout(location = 12) out double narrow;
layout(location = 13) out int pick;
void main() {
  int i = gl_VertexIndex;
  gl_Position = corner(i);
  block.a = numbers(i, 1).xyz;
  block.turn = mat2(numbers(i, 2));
  block.light = Light(numbers(i, 3).xy, float[](numbers(i, 4).x, numbers(i, 5).y));
  for (int k = 0; k < 3; ++k) indexed[k] = numbers(i, 6 + k).xy;
  low = numbers(i, 9).xy;
  high = numbers(i, 10).xy;
  wide = numbers(i, 11).xyz;
  narrow = numbers(i, 12).x;
  pick = i / 3 + 1;
}
