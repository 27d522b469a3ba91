// Taking lanes costs nothing, so the neighbours in the other arm hold all that this sample reads. To take the lanes
// first would move the sine into the branch. The cosine may go there.
// run: simplify saturate size
// check: Sin
// check: OpSelectionMerge
// run: saturate
// check: OpSelectionMerge
// check: Cos
#version 450
layout(binding = 0) uniform sampler2D tex;
layout(location = 0) in vec4 uv;
layout(location = 0) out vec4 color;
void main() {
  vec2 wave = sin(uv.xy), other = cos(uv.zw);
  color = vec4(0);
  if (uv.y > 0.5) color = texture(tex, wave.yx) + textureLod(tex, other.yx, 0.0);
}
