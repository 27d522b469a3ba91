// Stores to all lanes of an output become one. In a buffer, stores to some lanes are never widened.
// run: simplify saturate size
// check-count: 3 OpStore
// check-not: OpStore %cell
#version 450
layout(location = 0) in vec2 position;
layout(location = 0) out vec2 uv;
layout(binding = 0) buffer Data { vec4 cell; };

void main() {
  uv.x = position.y;
  uv.y = 1.0;
  cell.x = position.x;
  cell.z = position.y;
}
