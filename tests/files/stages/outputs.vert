// An output stays even if nothing writes it.
// run: none simplify saturate
// check: OpEntryPoint Vertex ... %unwritten
// check: BuiltIn ClipDistance
#version 450
layout(push_constant) uniform Camera { layout(row_major) mat4 view; vec4 plane; };
layout(location = 0) in vec3 position;
layout(location = 0) out vec2 unwritten;
layout(location = 1) flat out int instance;

void main() {
  gl_Position = view * vec4(position, 1.0);
  gl_ClipDistance[0] = dot(plane, gl_Position);
  instance = gl_InstanceIndex;
}
