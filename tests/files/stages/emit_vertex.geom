// Emitting a vertex leaves the outputs undefined, so an equal store is not redundant.
// run: none simplify saturate
// check: OpStore %shade
// check: OpEmitVertex
// check: OpStore %shade
// check: OpEmitVertex
// check: OpEndPrimitive
#version 450
layout(points) in;
layout(line_strip, max_vertices = 2) out;
layout(location = 0) out float shade;

void main() {
  shade = 1.0;
  EmitVertex();
  shade = 1.0;
  EmitVertex();
  EndPrimitive();
}
