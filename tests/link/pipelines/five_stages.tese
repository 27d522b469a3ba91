#version 460
layout(triangles) in;
layout(location = 0) in Vertex { vec4 doomed; vec2 uv; float half_one; float weight; } corners[];
layout(location = 5) patch in vec2 first_uv;
layout(location = 6) patch in vec3 partly_read;
layout(location = 7) in vec4 moved[];
layout(location = 0) out vec4 doomed;
layout(location = 1) out vec3 shade;
layout(location = 2) out float half_one;
layout(location = 3) out vec2 extra;
#define MIX(a, member) (gl_TessCoord.x * a[0]member + gl_TessCoord.y * a[1]member + gl_TessCoord.z * a[2]member)
void main() {
  gl_Position = MIX(moved, .xyzw);
  doomed = MIX(corners, .doomed);
  shade = vec3(MIX(corners, .uv), MIX(corners, .weight));
  half_one = corners[1].half_one;
  extra = first_uv + partly_read.z;
}
