// wgpu cannot take a pointer from a loop's body into its continue construct, so the store stays in the body.
// target: vulkan1.1
// run: simplify saturate size
// check: OpLoopMerge
// check: OpStore
// check-next: OpIAdd
// check-next: OpBranch
// check-next: OpLabel
// check-next: OpBranch
#version 450
layout(binding = 0) buffer Data { int count, words[]; };

void main() {
  for (int i = 0; i < count; ++i) {
    if (words[i] == 0) break;
    words[i] = 1;
  }
}
