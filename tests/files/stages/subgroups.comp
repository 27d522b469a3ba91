// Subgroup operations, barriers and atomics keep their order.
// run: none simplify saturate
// check: OpGroupNonUniformIAdd
// check: OpAtomicIAdd
// check: OpControlBarrier
// check: OpGroupNonUniformBallot
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uvec4 votes; int values[]; };
shared int total;

void main() {
  int sum = subgroupAdd(values[gl_LocalInvocationIndex & 1u]);
  if (subgroupElect()) atomicAdd(total, sum);
  barrier();
  votes = subgroupBallot(total > values.length());
}
