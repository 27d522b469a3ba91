// Two samples of different descriptors never become one with a chosen index, and a marked index stays marked.
// run: simplify saturate size
// check-count: 3 OpImageSampleExplicitLod
// check: OpDecorate ... NonUniform
// check-not: OpSelect
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D images[4];
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int index;
layout(location = 0) out vec4 color;

vec4 fetch(int i) { return textureLod(images[nonuniformEXT(i & 3)], uv, 0.0); }

void main() {
  color = uv.x > 0.5 ? textureLod(images[0], uv, 0.0) : textureLod(images[1], uv, 0.0);
  color += fetch(index);
}
