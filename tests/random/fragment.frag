// The declarations of random fragment shaders. The generator knows bindings 1 to 4 by their numbers.
#version 450
layout(std430, binding = 0) buffer Data { int words[4]; vec4 points[2]; layout(row_major) mat2 turn; mat2 back; } data;
layout(std430, binding = 1) buffer Results { uint words[64]; float floats[64]; } results;
layout(std430, binding = 2) volatile buffer Signals { uint flag; uvec2 pair; } signals;
layout(std430, binding = 3) buffer Open { uint few[4]; uint rest[]; } open;
layout(binding = 4) uniform sampler2D picture;
layout(location = 0) in vec3 position;
layout(location = 1) flat in uvec2 cell;
layout(location = 0) out vec4 color;

void main() {
  color = vec4(position, results.words[cell.x] + signals.flag + open.few[0]) + texture(picture, data.points[0].xy);
}
