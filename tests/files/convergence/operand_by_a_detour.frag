// What a derivative reads stays before its branch, also if it stands between two branches on one condition, or
// arrives through a phi.
// run: simplify saturate size
// check: OpSelectionMerge
// check: OpLabel
// check: OpLabel
// check: Sin
// check: OpSelectionMerge
// check: OpDPdx
// check: Cos
// check: OpSelectionMerge
// check: OpSelectionMerge
// check: OpDPdy
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) buffer B { float d[]; };
layout(binding = 1) uniform U { int n; };
void main() {
  color = vec4(0);
  bool is_high = uv.y > 0.5;
  if (is_high) d[0] = 1.0;
  float between = sin(uv.x);
  if (is_high) d[1] = dFdx(between);

  float passed = cos(uv.x);
  if (uv.y > 0.25) {
    float chosen = uv.x;
    if (n > 0) { d[2] = 1.0; chosen = passed; }
    color.y = dFdy(chosen);
  }
}
