// A callable shader reads and writes its data.
// run: none simplify saturate
// check: OpStore %data
// check: OpExecuteCallableKHR
// check: OpLoad %float %data
#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT float light;
layout(location = 0) callableDataEXT float data;

void main() {
  data = gl_HitTEXT;
  executeCallableEXT(0u, 0);
  light = data;
}
