#version 460
layout(location = 1) in Block { vec2 first; vec2 second; } block;
layout(location = 3) in float early;
layout(location = 4) in float late;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(block.second, early, gl_FragCoord.x < 100 ? late : 0); }
