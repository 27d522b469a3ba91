// Vulkan does not hold GLSL.std.450 to SignedZeroInfNanPreserve, so two comparisons of 32-bit floats do not
// become FAbs and one. Those of doubles, for which the module asks nothing, do.
// target: vulkan1.2
// run: saturate size
// check-not: OpExtInst %float
// check: OpExtInst %double ... FAbs
#version 450
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 32);
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { double d; float v; bool r[2]; };
void main() {
  float x = v;
  double y = d;
  r[0] = x > -8.0 && x < 8.0;
  r[1] = y > -8.0 && y < 8.0;
}
