// Only the member that is used is loaded, although the copy's array has another type than the block's.
// run: simplify saturate size
// check-not: OpCopyLogical
// check-not: OpLoad %Light
#version 450
struct Light { vec4 ramp[16]; float power; };
layout(binding = 0) uniform Scene { Light light; };
layout(location = 0) out vec4 colour;

vec4 third(const Light of) { return of.ramp[2]; }
void main() { colour = third(light); }
