// A dead sample from a descriptor heap should take its descriptor loads with it, which leaves the load of uv.
// target: vulkan1.3
// needs: 2026
// run: simplify saturate size
// check-count: 1 OpLoad
#version 460
#extension GL_EXT_descriptor_heap : require
layout(descriptor_heap) uniform texture2D images[];
layout(descriptor_heap) uniform sampler samplers[];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
void main() { vec4 dead = texture(sampler2D(images[7], samplers[1]), uv); result = uv.xyxy; }
