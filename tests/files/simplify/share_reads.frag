// Equal samples and loads of memory that cannot change become one. A store to a buffer keeps two loads apart.
// run: simplify saturate
// check-count: 2 OpImageSampleImplicitLod
// check-count: 1 OpImageFetch
// check-count: 1 OpLoad %mat2v2float
// check-count: 2 OpLoad %uint
#version 450
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Constants { mat2 turn; int to; };
layout(std430, binding = 2) buffer Data { uint words[]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  colour = texture(image, turn * uv) * texelFetch(image, ivec2(uv), 0) + texture(image, uv);
  uint before = words[0];
  words[to & 1] = 7u;
  colour += texture(image, turn * uv).wzyx - texelFetch(image, ivec2(uv), 0) + float(before ^ words[0]);
}
