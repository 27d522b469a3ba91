// The declarations of random programs that run on a device. No member is followed by padding.
#version 450
layout(local_size_x = 1) in;

struct Item { ivec2 at; uint counts[2]; };
layout(std430, binding = 0) buffer Data { uint words[4]; uvec4 quads[2]; Item items[2]; } data;
layout(std430, binding = 1) buffer Results { uint words[64]; } results;

void main() { results.words[0] = data.words[0]; }
