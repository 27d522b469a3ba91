// Hashes, and the noise that is built on them.

float hash_of_point(vec2 p) { return fract(sin(dot(p, vec2(12.9898, 78.233))) * 43758.5453); }

// The scale and the offset stay outside the dot product.
// Precision: exact
// Inputs: 0.3712 0.9134 17.3
// Inputs: 640.5 360.5 0.016
void film_grain() { r[0] = hash_of_point(in2(0) * 1.7 + v[2] * 0.3); }

// A hash without a sine amplifies the last bits of its products.
// Precision: exact
// Inputs: 1234.5 678.5
void hash_of_products() {
  vec3 p = fract(in2(0).xyx * 0.1093);
  p += dot(p, p.yzx + 31.71);
  r[0] = fract((p.x + p.y) * p.z);
}

// The frame's offset is added to the pixel before the dot product.
// Precision: exact
// Inputs: 1919.5 1079.5 63
void interleaved_gradient_noise() {
  vec2 p = in2(0) + 5.588238 * v[2];
  r[0] = fract(52.9829189 * fract(dot(p, vec2(0.06711056, 0.00583715))));
}

vec4 wrap289(vec4 x) { return x - floor(x * (1.0 / 289.0)) * 289.0; }

// Every step of the permutation polynomial is a whole number below 2^24.
// Precision: exact
// Inputs: 0 17 288 289 144
void permutation_polynomial() {
  vec4 x = wrap289((in4(0) * 34.0 + 1.0) * in4(0)) + v[4];
  put(wrap289((x * 34.0 + 1.0) * x));
}

// The right corner of one cell is the left corner of the next, so each must be hashed alike.
// Inputs: 12.3 45.6
// Inputs: -700.25 901.75
void value_noise() {
  vec2 cell = floor(in2(0)), f = fract(in2(0)), u = f * f * (3.0 - 2.0 * f);
  float a = hash_of_point(cell), b = hash_of_point(cell + vec2(1.0, 0.0));
  float c = hash_of_point(cell + vec2(0.0, 1.0)), d = hash_of_point(cell + 1.0);
  r[0] = mix(mix(a, b, u.x), mix(c, d, u.x), u.y);
}

// The octaves' matrices must not be composed, since each position is hashed.
// Inputs: 3.7 9.1
void rotated_octaves() {
  vec2 p = in2(0);
  float sum = 0.0, amplitude = 0.5;
  for (int i = 0; i < 4; ++i) {
    sum += amplitude * hash_of_point(p);
    p = mat2(0.8, 0.6, -0.6, 0.8) * p * 2.02;
    amplitude *= 0.5;
  }
  r[0] = sum;
}

// The skew decides the cell, and the offset in it is a difference of large numbers.
// Precision: exact
// Inputs: 1000.3 2000.7
void simplex_cell() {
  vec2 p = in2(0), cell = floor(p + (p.x + p.y) * 0.366025404);
  vec2 offset = p - (cell - (cell.x + cell.y) * 0.211324865);
  put(vec3(cell, offset.x > offset.y ? 1.0 : 0.0));
}

// Distances are measured within the cell, where the coordinates are small.
// Inputs: 50000.25 70000.5
void worley_distance() {
  vec2 cell = floor(in2(0)), f = fract(in2(0));
  float nearest = 8.0;
  for (int i = -1; i <= 1; ++i) {
    vec2 side = vec2(i, 0.0), d = side + hash_of_point(cell + side) - f;
    nearest = min(nearest, dot(d, d));
  }
  r[0] = sqrt(nearest);
}

// The seed is the bits of a float.
// Precision: exact
// Inputs: 0.37 1.9 7.3
void hash_of_bits() {
  uint h = floatBitsToUint((v[0] + 0.1) * 3.3 + v[1] * v[2] + 0.7);
  h = (h ^ (h >> 16)) * 0x45d9f3bu;
  r[0] = uintBitsToFloat(0x3f800000u | (h >> 9)) - 1.0;
}

// The state advances in memory, and each draw hashes it.
// Precision: exact
// Inputs: 0.731 12.9
void running_seed() {
  float seed = v[0] + v[1], draws[4];
  for (int i = 0; i < 4; ++i) { seed += 0.1; draws[i] = seed * 1.3; }
  for (int i = 0; i < 4; ++i) r[i] = fract(sin(draws[i] * 91.7) * 47453.5);
}

// Late in the sequence only a few bits of the fraction are left.
// Precision: exact
// Inputs: 100003 7 0.31
void golden_ratio_sequence() { put(fract(v[2] + (v[0] + v[1]) * vec2(0.7548777, 0.5698403))); }

// 1 - u is above 0 for every u below 1, and 0 gives a radius of 0.
// Inputs: 0.99999994 0.125 2
// Inputs: 0 0.125 2 -> 0 0
void box_muller() {
  float radius = v[2] * sqrt(-2.0 * log(1.0 - v[0])), angle = 2.0 * PI * v[1];
  put(radius * vec2(cos(angle), sin(angle)));
}

// Each octave doubles and shifts the position that is hashed.
// Inputs: 0.7 3.3
void shifted_octaves() {
  vec2 p = in2(0) * 3.0;
  float sum = 0.0;
  for (int i = 0; i < 3; ++i) {
    p = (p + 1.0) * 3.0;
    sum += hash_of_point(p + 19.0);
  }
  r[0] = sum;
}

// The corners of a cube are offsets from one number, and neighbouring cubes must agree on them.
// Precision: exact
// Inputs: 0.1 0.7 3.3
void cube_corner_hashes() {
  float n = v[0] + v[1] * 57.0 + v[2] * 113.0;
  vec4 near = n + vec4(0.0, 1.0, 57.0, 58.0);
  put(fract(sin(near + 113.0) * 43758.5453));
}
