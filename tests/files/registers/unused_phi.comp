// The loop is dead, but -O0 keeps it, so its condition must stay defined.
// target: vulkan1.1
// flags: --out-of-ssa
// run: none
// check-not: OpUndef
// check-not: OpPhi
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer In { uint w[]; };
layout(binding = 1) buffer Out { float result; };
void main() {
    uint unused = 0u;
    for (uint i = 0u; i < 4u && w[i] != 0u; i++) unused += w[i];
    result = 1.0;
}
