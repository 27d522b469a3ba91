#version 460
#extension GL_EXT_mesh_shader : require
layout(location = 0) in Vertex { vec2 uv; vec4 unused; float fog; float one; } vertex;
layout(location = 4) perprimitiveEXT in vec2 face;
layout(location = 5) perprimitiveEXT in float edge;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(vertex.uv + face, vertex.fog * vertex.one, edge); }
