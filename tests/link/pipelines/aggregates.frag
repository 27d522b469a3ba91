#version 460
struct Light { vec2 place; float power[2]; };
layout(location = 0) in Block { vec3 a; mat2 turn; Light light; } block;
layout(location = 6) in vec2 indexed[3];
layout(location = 9, component = 2) in vec2 high;
layout(location = 10) flat in dvec3 wide;
layout(location = 12) flat in double narrow;
layout(location = 13) flat in int pick;
layout(location = 0) out vec4 colour;
void main() {
  Light light = block.light;
  colour = vec4(block.turn * vec2(block.a.z, light.power[1]) + high, indexed[uint(pick) % 3]) + float(wide.z - 3 * narrow);
}
