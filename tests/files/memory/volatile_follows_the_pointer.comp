// Reads of a coherent image stay, even in a function that takes it. Those of another image go when unused, and a
// plain buffer's second load is the first.
// run: simplify saturate size
// check-count: 2 OpImageRead
// check-count: 1 OpLoad %uint
#version 450
#extension GL_EXT_shader_image_load_formatted : require
layout(binding = 0) uniform coherent uimage2D flags;
layout(binding = 1, r32ui) uniform uimage2D plain;
layout(binding = 2) buffer Data { uint a, r; };
void peek(coherent uimage2D image) { imageLoad(image, ivec2(1)); }
void main() {
  imageLoad(flags, ivec2(0));
  imageLoad(plain, ivec2(0));
  peek(flags);
  r = a * a;
}
