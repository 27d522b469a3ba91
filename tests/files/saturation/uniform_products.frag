// Products of uniforms stay together, since some drivers compute them once a draw. Those of inputs are regrouped.
// run: saturate
// check-count: 1 FMix
#version 450
layout(binding = 0) uniform Paint { vec4 fill, stroke; float fill_alpha, stroke_alpha; } paint;
layout(location = 0) in vec4 fill;
layout(location = 1) in vec4 stroke;
layout(location = 2) in vec4 weights;
layout(location = 0) out vec4 of_uniforms;
layout(location = 1) out vec4 of_inputs;

void main() {
  of_uniforms = mix(paint.fill * paint.fill_alpha, paint.stroke * paint.stroke_alpha, weights.x);
  of_inputs = mix(fill * weights.y, stroke * weights.z, weights.w);
}
