// A store to the incoming payload is the result.
// run: none simplify saturate
// check: OpStore %light
#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT float light;
void main() { light = max(gl_WorldRayDirectionEXT.y, 0.0); }
