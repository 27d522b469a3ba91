// The flags that carry a return out of two loops are registers too.
// run: none simplify saturate size
// flags: --out-of-ssa
// check-not: OpPhi
#version 450
layout(binding = 0) buffer Data { uint n, cells[16], result; };

uint find(uint wanted) {
  for (uint i = 0u; i < (n & 3u); ++i) {
    for (uint j = 0u; j < (n >> 2 & 3u); ++j) {
      if (cells[i * 4u + j] == wanted && j != 1u) return i + j;
    }
  }
  return 99u;
}

void main() { result = find(cells[5]) * 3u; }
