// Neither a `continue` that the author wrote, nor an early return in a loop that needs no reconvergence, costs a
// construct of its own.
// run: simplify saturate size
// check-not: OpSwitch
// check-count: 2 OpLoopMerge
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
  for (int i = 0; i < n; ++i) {
    if (light[i].x > 0.0) { if (light[i].y > 0.0) continue; color.x += light[i].w; }
    color += texture(tex, uv * float(i));
  }
  for (int i = 0; i < n; ++i) color += falloff(i) * textureLod(tex, uv * float(i), 0.0);
}
