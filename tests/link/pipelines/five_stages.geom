#version 460
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec4 doomed_in[];
layout(location = 1) in vec3 shade_in[];
layout(location = 2) in float half_in[];
layout(location = 3) in vec2 extra_in[];
layout(location = 0) out vec4 doomed;
layout(location = 1) out vec3 shade;
layout(location = 2) out float half_one;
layout(location = 3) out float extra;
void main() {
  for (int i = 0; i < 3; ++i) {
    gl_Position = gl_in[i].gl_Position;
    doomed = doomed_in[i];
    shade = shade_in[i];
    half_one = half_in[i];
    extra = extra_in[i].x - 2 * extra_in[2 - i].y;
    EmitVertex();
  }
}
