#version 460
layout(location = 1) sample in vec3 per_sample;
layout(location = 3) in vec2 shifted;
layout(location = 5) centroid in vec2 middle;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(interpolateAtOffset(shifted, vec2(0.25)), middle.y, per_sample.y * gl_FragCoord.x * gl_FragCoord.x); }
