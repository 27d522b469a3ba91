// Names, decorations, source text and lines stay on what survives.
// glslang: -g
// run: none simplify saturate
// check: OpSource GLSL 450
// check: OpName %Material "Material"
// check: OpMemberName %Material 1 "gain"
// check: OpLine ... 102 0
// check: OpExtInst ... Sqrt
// check: OpLine ... 103 0
// check: OpFMul
// check-count: 1 OpDecorate %level Flat
// check-count: 1 NoContraction
// check-count: 1 OpDecorate %color RelaxedPrecision
#version 450
layout(binding = 0) uniform Material { float base, gain; };
layout(location = 0) flat in float level;
layout(location = 0) out mediump float color;

#line 101
void main() {
  float root = sqrt(level);
  precise float scaled = root * gain;
  color = scaled;
}
