// A store to one buffer cannot change another that says `restrict`, unless both are views of one binding.
// run: simplify saturate size
// check-count: 1 OpLoad %int
// check-count: 2 OpLoad %float
// check-count: 2 OpLoad %v2int
#version 450
layout(binding = 0) restrict buffer Alone { int alone; };
layout(binding = 1) readonly buffer Plain { float plain; };
layout(binding = 2) restrict buffer Viewed { ivec2 viewed; };
layout(binding = 2) restrict buffer View { uvec2 view; };
layout(binding = 3) buffer Results { int a[2]; float b[2]; ivec2 c[2]; };

void main() {
  a[0] = alone;
  a[1] = alone;
  b[0] = plain;
  b[1] = plain;
  c[0] = viewed;
  view = uvec2(5);
  c[1] = viewed;
}
