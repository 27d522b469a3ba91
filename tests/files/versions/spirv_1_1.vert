// SPIR-V 1.1 records how the module was made.
// target: spv1.1
// glslang: -g
// run: none simplify saturate
// check: OpModuleProcessed
#version 450
layout(location = 0) in vec4 position;
void main() { gl_Position = position; }
