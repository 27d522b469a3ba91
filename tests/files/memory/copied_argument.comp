// The copies that pass an array in, or in and out, share its memory. Not so when the callee changes its own copy
// and the caller still reads the original.
// run: simplify saturate size
// check-count: 3 OpVariable ... Function
#version 450
layout(binding = 0) buffer Data { uint i, j, results[3]; };

uint pick(uint cells[4]) { return cells[j & 3u]; }
void bump(inout uint cells[4]) { cells[i & 3u] += 1u; }
uint spoil(uint cells[4]) { cells[j & 3u] = 9u; return cells[i & 3u]; }

void main() {
  uint shared_cells[4] = uint[](i, j, 2u, 3u);
  shared_cells[j & 3u] = 5u;
  bump(shared_cells);
  results[0] = pick(shared_cells);

  uint own_cells[4] = uint[](j, i, 4u, 5u);
  own_cells[i & 3u] = 6u;
  results[1] = spoil(own_cells);
  results[2] = own_cells[j & 3u];
}
