// wgpu takes the sign of these operations from their types, so each operand is cast.
// target: vulkan1.1
// run: simplify saturate size
// check: OpBitcast %uint
// check: OpConvertUToF
// check: OpBitcast %int
// check: OpShiftRightArithmetic %int
// check-count: 1 OpBitFieldUExtract %uint
// check-count: 1 OpExtInst %uint ... FindUMsb
// check-count: 1 OpExtInst %int ... SMax ... %int_0
#version 450
layout(binding = 0) buffer Data { float v[16], r[16]; };

void main() {
  int i = int(v[0]);
  r[0] = float(uint(i));
  r[1] = float(int(uint(v[1])) >> 4);
  r[2] = float(bitfieldExtract(uint(i), 4, 8));
  r[3] = float(uint(i) / 3u);
  r[4] = float(findMSB(uint(i)));
  r[5] = float(max(i, 0));
}
