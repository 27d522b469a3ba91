// A large copy of a buffer or of shared memory goes, if nothing can write the original while the copy is in use.
// run: simplify saturate size
// check-not: %steady = OpVariable
// check-not: %tile_now = OpVariable
// check: %small = OpVariable
// check: %overwritten = OpVariable
// check: %aliased = OpVariable
// check: %in_loop = OpVariable
// check: %tile_before = OpVariable
#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer Data { uint i; float few[4], many[20]; };
layout(binding = 1) buffer Results { float r[8]; };
shared float tile[20];

void main() {
  uint k = i % 20u;
  tile[k] = few[0];
  barrier();
  float steady[20] = many;
  r[0] = steady[k];

  float small[4] = few;
  r[1] = small[k & 3u];

  float overwritten[20] = many;
  many[3] = 0.0;
  r[2] = overwritten[k];

  float aliased[20] = many;
  r[3] = 1.0;
  r[4] = aliased[k];

  float in_loop[20] = many;
  for (uint j = 0u; j < k; ++j) many[j + 1u] = in_loop[j];

  float tile_now[20] = tile;
  r[5] = 1.0;
  r[6] = tile_now[k];

  barrier();
  float tile_before[20] = tile;
  barrier();
  r[7] = tile_before[k];
}
