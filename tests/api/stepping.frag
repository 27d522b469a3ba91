// Calls two deep, a struct, a loop and an unused binding, for debug information to survive.
#version 450
#extension GL_EXT_debug_printf : require
layout(binding = 0) uniform Settings { vec4 tint; int count; };
layout(binding = 1) uniform sampler2D unused;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
struct Ramp { float slope, base; };

float square(float x) {
  float squared = x * x;
  return squared;
}

float climb(Ramp ramp, float x) { return ramp.slope * square(x) + ramp.base; }

void main() {
  Ramp ramp;
  ramp.slope = sin(uv.x);
  ramp.base = 2.0;
  debugPrintfEXT("before");
  float height = climb(ramp, uv.y);
  for (int i = 0; i < count; ++i) height = climb(ramp, height);
  debugPrintfEXT("after %f", height);
  color = tint * height;
}
