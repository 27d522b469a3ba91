// Stores to lanes join only with earlier stores that are sure to have run.
// run: simplify saturate size
// check: OpBranchConditional
// check: OpStore %whole
// check: OpAccessChain ... %whole
// check: OpBranchConditional
// check-count: 2 OpAccessChain ... %lanes
// check-not: OpAccessChain ... %joined
#version 450
layout(location = 0) in vec4 a;
layout(location = 1) flat in ivec2 mode;
layout(location = 0) out vec4 whole;
layout(location = 1) out vec2 lanes;
layout(location = 2) out vec4 joined;

void main() {
  vec4 b = a;
  ivec2 when = mode;
  whole = b.wzyx;
  lanes = b.zw;
  if (when.x > 2) whole = b;
  whole.y = 1.0;
  if (when.y > 2) lanes.x = b.y;
  lanes.y = 2.0;
  joined = b;
  joined.z = 3.0;
}
