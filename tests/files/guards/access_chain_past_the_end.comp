// An access chain past the end of an array is undefined behaviour even if nothing loads through it. A runtime array
// may be shorter than a constant index, so the chain must stay behind its guards.
// target: vulkan1.2
// run: simplify saturate size
// check: OpBranchConditional
// check: OpAccessChain ...int_100
// check: OpBranchConditional
// check: OpAccessChain ...int_100
// check-count: 2 OpAccessChain ...int_100
#version 450
layout(std430, binding = 0) buffer B { uint count; uint done; uint d[]; } b;
void main() {
    uint n = b.count;
    if (n > 100u) b.d[100] += 1u;
    b.done = 1u;
    if (n > 200u) b.d[100] += 2u;
}
