// SPIR-V 1.2 cannot select a struct, so this choice must stay in a form that it has.
// target: spv1.2
// run: none simplify saturate
// check: OpEntryPoint Fragment
#version 450
struct Tint { vec3 color; float alpha; };
layout(location = 0) in vec4 a;
layout(location = 0) out vec4 result;

void main() {
  Tint tint = Tint(a.xyz, 1.0);
  if (a.w > 0.5) tint = Tint(a.zyx, a.w);
  result = vec4(tint.color, tint.alpha);
}
