// An offset that turns out to be constant says so.
// run: simplify saturate size
// check-count: 1 OpImageGather ... ConstOffset
// check-count: 1 OpImageGather ... Offset
#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in ivec2 far;
layout(location = 0) out vec4 colour;

void main() {
  ivec2 near = ivec2(1, 0);
  colour = textureGatherOffset(image, uv, near) + textureGatherOffset(image, uv, far);
}
