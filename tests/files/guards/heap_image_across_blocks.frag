// A load of an image or sampler must be in the block of the instruction that uses it (SPIR-V 2.16.1). It is so in the
// input, and must stay so when warp() and its loop are inlined between the two. spirv-val does not notice.
// target: vulkan1.3
// needs: 2026
// run: simplify saturate size
// check: OpLoopMerge
// check: = OpLoad %...
// check: OpImageSampleExplicitLod
#version 460
#extension GL_EXT_descriptor_heap : require
layout(descriptor_heap) uniform texture2D textures[];
layout(descriptor_heap) uniform sampler samplers[];
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int steps;
layout(location = 0) out vec4 colour;
vec2 warp(vec2 p) {
  for (int i = 0; i < steps; ++i) p = fract(p * 1.7);
  return p;
}
void main() { colour = textureLod(sampler2D(textures[3], samplers[1]), warp(uv), 0); }
