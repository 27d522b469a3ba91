// Equal subgroup operations in two arms have different invocations, and two in one block have the same.
// run: simplify saturate size
// check-count: 2 OpGroupNonUniformIAdd
// check-count: 1 OpGroupNonUniformUMax
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint results[16]; };

void main() {
  uint me = gl_LocalInvocationIndex & 7u;
  if (me < 3u) {
    results[me] = subgroupAdd(me);
  } else {
    results[me] = subgroupAdd(me) * 2u;
  }
  results[me + 8u] = subgroupMax(me) * subgroupMax(me);
}
