#version 460
layout(location = 0) in vec4 doomed;
layout(location = 1) in vec3 shade;
layout(location = 2) in float half_one;
layout(location = 3) in float extra;
layout(location = 0) out vec4 colour;
void main() { colour = half_one < 1 ? vec4(shade, extra) : doomed; }
