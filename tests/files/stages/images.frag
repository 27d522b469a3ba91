// Samples keep their operands, and interpolation keeps its pointer to the input.
// run: none simplify saturate
// check-count: 1 InterpolateAtOffset %uv
// check-count: 1 Bias|ConstOffset
// check-count: 1 OpImageDrefGather
// check-count: 1 OpImageWrite
// check-count: 1 OpImageTexelPointer
// check-count: 1 OpTerminateInvocation
#version 450
#extension GL_EXT_terminate_invocation : require
layout(binding = 0) uniform texture2D picture;
layout(binding = 1) uniform sampler filtering;
layout(binding = 2) uniform sampler2DShadow shadow;
layout(binding = 3, r32i) uniform iimage2D counts;
layout(binding = 4, input_attachment_index = 0) uniform subpassInput below;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  vec2 at = interpolateAtOffset(uv, vec2(0.25));
  color = textureOffset(sampler2D(picture, filtering), at, ivec2(1, -1), 0.5) + subpassLoad(below);
  color *= textureGather(shadow, uv, fwidth(uv.x));
  if (color.a < 0.0) terminateInvocation;
  imageStore(counts, ivec2(1), ivec4(imageAtomicAdd(counts, imageSize(counts) - 1, -1)));
}
