// The declarations of random fragment shaders.
#version 450
layout(std430, binding = 0) buffer Data { int words[4]; vec4 points[2]; mat2 turn; } data;
layout(std430, binding = 1) buffer Results { uint words[64]; float floats[64]; } results;
layout(location = 0) in vec3 position;
layout(location = 1) flat in uvec2 cell;
layout(location = 0) out vec4 color;

void main() { color = vec4(position, results.words[cell.x]) + data.points[0]; }
