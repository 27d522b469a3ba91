// SPIRV-Cross writes a switch with only a default as a loop of one trip, which would take the `continue`. So a flag
// carries that out of the switch.
// target: vulkan1.1
// run: simplify saturate size
// check: OpSwitch %..._0
// check: OpPhi %bool
#version 450
layout(binding = 0) buffer Data { int count, words[]; };

void main() {
  for (int i = 0; i < count; ++i) {
    switch (0) {
      default:
        if (words[i] > 0) {
          if (words[i + 1] == 1) break;
          words[i + 2] = 2;
          if (words[i + 3] == 3) continue;
          words[i + 4] = 4;
        }
        words[i + 5] = 5;
    }
    words[i + 6] = 6;
  }
}
