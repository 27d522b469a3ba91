// All the modes stay.
// run: none simplify saturate
// check: Triangles
// check: SpacingFractionalOdd
// check: VertexOrderCw
#version 450
layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 0) patch in float lift;

void main() {
  gl_Position = gl_TessCoord.x * gl_in[0].gl_Position + gl_TessCoord.y * gl_in[1].gl_Position + lift;
}
