#version 460
layout(location = 0) in vec3 normal;
layout(location = 2) in vec4 tint;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec2 same_uv;
layout(location = 5) flat in vec2 flat_uv;
layout(location = 6) noperspective in float screen;
layout(location = 7) in float fog;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(normal * tint.xyw, fog) + vec4(uv, same_uv.yx) + vec4(flat_uv, screen, 0); }
