// Equal specialization expressions are one, a member of a composite is that member, and unused constants go. None
// is ever taken for its default.
// run: simplify saturate size
// check-count: 1 OpSpecConstantOp ... IMul
// check-not: CompositeExtract
// check-not: SpecId 2
// check: SpecId 1
#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint kScale = 3u;
layout(constant_id = 2) const uint kUnused = 4u;
layout(binding = 0) buffer Data { uint results[4]; };

void main() {
  results[0] = kScale * 5u;
  results[1] = kScale * 5u;
  results[2] = gl_WorkGroupSize.x + gl_WorkGroupSize.y;
}
