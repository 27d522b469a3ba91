// Unused, constant and repeated lanes, and the packing of the rest by interpolation.
// Locations: 4
#version 460
layout(location = 0) out vec3 normal;
layout(location = 1) out vec4 unused;
layout(location = 2) out vec4 tint;
layout(location = 3) out vec2 uv;
layout(location = 4) out vec2 same_uv;
layout(location = 5) out vec2 flat_uv;
layout(location = 6) out float screen;
layout(location = 7) out float fog;
void main() {
  float i = gl_VertexIndex;
  gl_Position = vec4(sin(i * 2.2), cos(i * 2.2), 0.5, 1) * (1 + i);
  normal = vec3(i, i * i, 3 - i);
  unused = exp(normal.xyzx);
  tint = vec4(0.25, i / 8, i / 4, 1);
  uv = same_uv = flat_uv = vec2(i + 1, 7 * i);
  screen = uv.x;
  fog = 9 - i;
}
