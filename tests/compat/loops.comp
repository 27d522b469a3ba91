// A loop and a function that are too large for satura to copy unasked.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer Data { float cells[]; };

#define STEP(i) x = sin(x * cells[i]) + cos(x - cells[i + 1]);
#define STEPS(i) STEP(i) STEP(i + 2) STEP(i + 4) STEP(i + 6) STEP(i + 8) STEP(i + 10)
float large(float x) {
  STEPS(0) STEPS(12) STEPS(24) STEPS(36)
  return x;
}

void main() {
  [[unroll]] for (int i = 0; i < 64; ++i) cells[i] = tan(cells[i + 1]);
  cells[0] = large(large(large(cells[0])));
}
