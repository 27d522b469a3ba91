// GLSL has no offsets inside a struct, so no level drops the members that nothing reads.
// target: vulkan1.1
// run: simplify saturate size
// check: OpMemberName %Lamp 0 "place"
// check: OpMemberName %Lamp 2 "cone"
#version 450
struct Lamp { vec4 place; vec4 colour; vec4 cone; };
layout(binding = 0, std430) readonly buffer Lamps { Lamp lamps[]; };
layout(location = 0) flat in int nearest;
layout(location = 0) out vec4 glow;
void main() { glow = lamps[nearest].colour; }
