// The declarations of random compute shaders. Two variables name the same buffer, and most programs leave some
// members unused. The generator knows bindings 1 to 3 by their numbers.
#version 450
layout(local_size_x = 1) in;

struct Item { ivec2 at; float weight; uint counts[3]; };
layout(std430, binding = 0) buffer Data { uint words[4]; vec4 points[2]; Item items[2]; uvec4 quads[2]; } data;
layout(std430, binding = 0) buffer Alias { uint words[4]; layout(offset = 96) uint lanes[8]; } alias;
layout(std430, binding = 1) buffer Results { uint words[64]; float floats[64]; } results;
layout(std430, binding = 2) volatile buffer Signals { uint flag; uvec2 pair; } signals;
layout(std430, binding = 3) buffer Open { uint few[4]; uint rest[]; } open;
layout(push_constant) uniform Settings { ivec4 counts; vec4 scales; uint table[4]; } settings;
shared uint tile[4];

void main() {
  results.words[0] = data.words[0] + alias.words[0] + signals.flag + open.few[0] + settings.table[0] + tile[0];
}
