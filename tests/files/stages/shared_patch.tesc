// Other invocations write the outputs, so a load after the barrier stays.
// run: none simplify saturate
// check: OutputVertices 3
// check: OpStore
// check: OpControlBarrier
// check: OpLoad %float
#version 450
layout(vertices = 3) out;
layout(location = 0) in float size[];
layout(location = 0) out float weight[];

void main() {
  weight[gl_InvocationID] = size[gl_InvocationID];
  barrier();
  gl_TessLevelInner[0] = weight[0];
}
