// wgpu reads a branch from a switch to its loop's merge block as a `break` of the switch, so a flag carries it out.
// target: vulkan1.1
// run: simplify saturate size
// check: OpSwitch
// check: OpPhi %bool
#version 450
layout(binding = 0) buffer Data { int count, words[]; };

void scan() {
  for (int i = 0; i < count; ++i) {
    switch (words[i]) {
      case 1: words[i + 1] = 3; return;
      case 2: words[i + 2] = 5; break;
    }
    words[i] += 7;
  }
}

void main() {
  scan();
  count = 0;
}
