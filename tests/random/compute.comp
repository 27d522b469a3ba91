// The declarations of random compute shaders. Two variables name the same buffer.
#version 450
layout(local_size_x = 1) in;

struct Item { ivec2 at; float weight; uint counts[3]; };
layout(std430, binding = 0) buffer Data { uint words[4]; vec4 points[2]; Item items[2]; } data;
layout(std430, binding = 0) buffer Alias { uint words[4]; } alias;
layout(std430, binding = 1) buffer Results { uint words[64]; float floats[64]; } results;
layout(push_constant) uniform Settings { ivec4 counts; vec4 scales; uint table[4]; } settings;
shared uint tile[4];

void main() { results.words[0] = data.words[0] + alias.words[0] + settings.table[0] + tile[0]; }
