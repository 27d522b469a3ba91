// Only a colour lets a sum that may cancel be reordered. An image of data needs its relative error.
// run: simplify saturate
// check-count: 1 OpFAdd ... %float_0_25
// check-count: 1 OpFAdd ... %float_0_75
#version 450
layout(binding = 0, rgba8) uniform writeonly image2D picture;
layout(binding = 1, r32f) uniform writeonly image2D distances;
layout(push_constant) uniform Push { float x, y; };

void main() {
  imageStore(picture, ivec2(0), vec4((x * 0.3 + 0.25) + 0.5));
  imageStore(distances, ivec2(0), vec4((y * 0.3 + 0.25) + 0.5));
}
