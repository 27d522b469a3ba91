#version 460
layout(vertices = 3) out;
layout(location = 0) in vec4 place[];
layout(location = 1) in vec4 doomed[];
layout(location = 2) in vec2 uv[];
layout(location = 3) in float half_one[];
layout(location = 4) in float weight[];
layout(location = 0) out Vertex { vec4 doomed; vec2 uv; float half_one; float weight; } corners[];
layout(location = 4) out float read_back[];
layout(location = 5) patch out vec2 first_uv;
layout(location = 6) patch out vec3 partly_read;
layout(location = 7) out vec4 moved[];
void main() {
  gl_out[gl_InvocationID].gl_Position = place[gl_InvocationID];
  corners[gl_InvocationID].doomed = doomed[gl_InvocationID];
  corners[gl_InvocationID].uv = uv[gl_InvocationID];
  corners[gl_InvocationID].half_one = half_one[gl_InvocationID];
  corners[gl_InvocationID].weight = weight[2 - gl_InvocationID];
  read_back[gl_InvocationID] = 2 * weight[gl_InvocationID];
  barrier();
  moved[gl_InvocationID] = place[gl_InvocationID] + read_back[gl_InvocationID] / 32;
  if (gl_InvocationID != 0) return;
  first_uv = uv[0];
  partly_read = vec3(uv[1], weight[2]);
  gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 2;
}
