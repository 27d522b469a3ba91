// Non-semantic debug information survives calls and loops, and printing keeps its place.
// glslang: -gVS
// needs: 2025
// run: none simplify saturate
// check: DebugCompilationUnit
// check: DebugFunctionDefinition
// check: DebugLine
// check-count: 1 OpExtInstImport "NonSemantic.DebugPrintf"
#version 450
#extension GL_EXT_debug_printf : require
layout(location = 0) in float level;
layout(location = 0) out float color;

float halve(float x) {
  if (x < 0.0) return 0.0;
  float result = x * 0.5;
  return result;
}

void main() {
  float value = level;
  for (int i = 0; i < 2; ++i) value = halve(value);
  debugPrintfEXT("%f", value);
  color = value;
}
