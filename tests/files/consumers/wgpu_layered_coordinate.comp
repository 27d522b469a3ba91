// wgpu needs the type of a coordinate without its layer, although no instruction has it any more.
// target: vulkan1.1
// run: simplify saturate size
// check: OpTypeVector %int 2
#version 450
layout(binding = 0, r32f) uniform writeonly image2DArray layers;

void main() {
  ivec2 place = ivec2(1, 2);
  imageStore(layers, ivec3(place, 3), vec4(1));
}
