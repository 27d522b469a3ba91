// wgpu writes every comparison as an ordered one, so a negated one does not become unordered.
// target: vulkan1.1
// run: simplify saturate size
// check: OpFOrdLessThan
// check-not: OpFUnordLessThanEqual
#version 450
layout(binding = 0) buffer Data { float a, b; uint result; };

void main() {
  bool is_nan_or_above = !(a < b);
  result = uint(is_nan_or_above && result > 3u);
}
