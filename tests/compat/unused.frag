// One of each thing that a flag can preserve, remove or rewrite.
#version 450
#extension GL_EXT_debug_printf : require
layout(constant_id = 0) const bool kFancy = true;
layout(constant_id = 2) const int kCount = 3;
layout(constant_id = 5) const float kUnused = 1.0;
layout(binding = 0) uniform Used { vec4 tint; vec4 spare; };
layout(binding = 7) uniform sampler2D unused_texture;
layout(location = 0) in vec4 color;
layout(location = 4) in vec4 unused_input;
layout(location = 0) out vec4 result;

void main() {
  result = color * float(kCount + 1);
  if (kFancy) result *= sin(tint);
  debugPrintfEXT("still here");
}
