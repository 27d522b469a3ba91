// A depth pass and a colour pass must compute Position alike, whatever else the colour pass does with it.
#version 450
layout(location = 0) in vec3 p;
layout(location = 0) out float inverse_w;
layout(binding = 0) uniform Camera { mat4 projection, view, model; };
void main() {
  gl_Position = projection * view * model * vec4(p, 1.0);
#ifdef COLOUR
  inverse_w = gl_Position.w == 0.0 ? 0.0 : 1.0 / gl_Position.w;
#endif
}
