// The sample needs derivatives, so it must stay in uniform control flow: after a merge block, not in a continue
// construct that divergent branches enter.
// target: vulkan1.2
// run: simplify saturate size
// check: OpLoopMerge
// check: OpSwitch
// check: OpImageSampleImplicitLod
#version 450
layout(binding = 0) uniform sampler2D tex;
layout(binding = 1) uniform U { int n; vec4 light[16]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
float falloff(int i) {
  if (uv.x > light[i].x) { if (uv.y > light[i].y) return 0.0; }
  return light[i].z / uv.x;
}
void main() {
  color = vec4(0);
  for (int i = 0; i < n; ++i) color += falloff(i) * texture(tex, uv * float(i));
}
