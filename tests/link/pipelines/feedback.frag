#version 460
layout(location = 3) in float one;
layout(location = 6) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(uv, one, 1); }
