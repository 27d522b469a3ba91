// A sample that both arms take is taken once, before them. One that a single arm takes stays under its guard.
// run: simplify saturate size
// check-count: 2 OpImageSampleImplicitLod
// check: OpImageSampleImplicitLod
// check: OpSelectionMerge
// check: OpImageSampleImplicitLod
#version 450
layout(binding = 0) uniform sampler2D both;
layout(binding = 1) uniform sampler2D one;
layout(push_constant) uniform Settings { float mode; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  if (mode > 0.5) {
    color = texture(both, uv) * texture(one, uv);
  } else {
    color = texture(both, uv).wzyx;
  }
}
