// The smallest forms of faults that satura has had, with their right results.

// At t = 1 a blend of constants that lie far apart gives the small one. Multiplying out 1 - t loses it.
// Inputs: 1 1 -> 1e7 0.01
void blend_far_constants() {
  r[0] = 1.0 / mix(20.0, 1e-7, v[0]);
  r[1] = (1.0 - v[1]) * 1e6 + v[1] * 0.01;
}

// Two large coordinates cancel before a small one is added. No pair that the sums share may undo that order.
// Inputs: 796290 12740640 0.4958 16 -> 0.4958 0.4958 7.9328
void chunk_relative_to_eye() {
  float chunk = v[0], eye = v[1], local = v[2], size = v[3];
  r[0] = (chunk * 16.0 - eye) + local;
  r[1] = (chunk * size - eye) + local;
  r[2] = ((chunk * size - eye) + local) * size;
}

// A rounding turns a change in the last bit into a whole step: floor(x / w * w) is not floor(x).
// Precision: exact
// Inputs: 1 41
void floor_of_cancelled_factor() {
  float x = v[0], w = v[1];
  r[0] = floor(x / w * w);
}

// With both weights written out, an infinite colour stays infinite and t = 1 gives exactly the fog.
// Inputs: inf 0.25 0.5 -> inf
// Inputs: 1e9 0.25 1 -> 0.25
void fog_weights_to_mix() { float t = v[2]; r[0] = v[0] * (1.0 - t) + v[1] * t; }

// The guard is added last, so that the divisor is not 0 where the terms cancel.
// Inputs: 2 1 0 -> 1e9
void guard_into_dot() {
  vec3 colour = vec3(v[0], v[1], v[2]);
  r[0] = 1.0 / (dot(colour, vec3(0.3, -0.6, 0.1)) + 1e-9);
}

float sine_hash(float n) { return fract(sin(n) * 43758.5453); }

// A hash turns a change in the last bit into another number: (x + 1) + 57 is not x + 58.
// Precision: exact
// Inputs: 0.1 0.7 3.3 5.9 7.77 15.01
void hash_of_offsets() {
  for (int i = 0; i < 6; ++i) { float cell = v[i] + 1.0; r[i] = sine_hash(cell + 57.0); }
}

// Likewise, (x * 3) * 7 is not x * 21.
// Precision: exact
// Inputs: 0.1 0.7 3.3 5.9 7.77 15.01
void hash_of_scales() {
  for (int i = 0; i < 6; ++i) { float cell = v[i] * 3.0; r[i] = sine_hash(cell * 7.0); }
}

// At the peak of a highlight 1 - c2 is exactly 0, and the tiny term is all that is left of the divisor.
// Inputs: 1e-4 1 -> 1e8
void highlight_peak() {
  float a = v[0], n = v[1];
  float c2 = n * n;
  r[0] = 1.0 / (1.0 - c2 + a * a * c2);
}

// log(e) measures how much of x survived in exp(x), and corrects e - 1 by that. It must not cancel to x.
// Inputs: 3e-7 -> 3e-7
void kahan_expm1() {
  float x = v[0], e = exp(x);
  r[0] = e == 1.0 ? x : (e - 1.0) * x / log(e);
}

// u - 1 measures how much of x survived in 1 + x, and corrects the logarithm by that.
// Inputs: 7e-8 -> 7e-8
void kahan_log1p() {
  float x = v[0], u = 1.0 + x;
  r[0] = u == 1.0 ? x : log(u) * x / (u - 1.0);
}

// The variance of a constant row cancels to exactly 0, and an epsilon from a buffer keeps the root finite.
// Inputs: 2176 64 73984 1e-5 34 -> 0
void layer_norm_epsilon() {
  float sum = v[0], n = v[1], squares = v[2], epsilon = v[3], x = v[4];
  float mean = sum / n;
  float variance = squares / n - mean * mean;
  r[0] = (x - mean) * inversesqrt(variance + epsilon);
}

// The guard holds for a zero vector whatever its positive threshold. The square of a small one underflows.
// Inputs: 0 0 0 1e-30 -> 7
void length_below_variable() {
  vec3 a = vec3(v[0], v[1], v[2]);
  r[0] = length(a) < v[3] ? 7.0 : normalize(a).x;
}

// The shader asks whether normalize, or a quotient, gave NaN. The test must not assume that it did not.
// Inputs: 0 0 0 0 -> 7 7 7 7
void nan_after_normalize() {
  vec3 n = normalize(vec3(v[0], v[1], v[2]));
  r[0] = isnan(dot(n, n)) ? 7.0 : n.x;
  r[1] = isnan(length(n)) ? 7.0 : n.y;
  r[2] = length(n) > 0.5 ? n.z : 7.0;
  float q = v[3] / sqrt(v[3]);
  r[3] = isnan(q) ? 7.0 : q;
}

// Each large number is divided before they meet. a * b / (c * c) is infinite, though c * c is at hand.
// Inputs: 3.8e26 2.5e25 1.5e11 0 -> 4.222222e29 0
void ratios_overflow() {
  float a = v[0], b = v[1], c = v[2], d = v[3];
  r[0] = (a / c) * (b / c);
  r[1] = d / (c * c);
}

// Where x equals the maximum, x * s - m * s is exactly 0. The two products must be computed alike.
// Inputs: -1e9 -1e9 -1e9 -1e9 0.19348192 -> 1 1 1 1
void softmax_of_masked_row() {
  float a = v[0], b = v[1], c = v[2], d = v[3], s = v[4];
  float m = max(max(a, b), max(c, d));
  vec4 w = exp(vec4(a, b, c, d) * s - m * s);
  r[0] = w.x; r[1] = w.y; r[2] = w.z; r[3] = w.w;
}

// The square of these thresholds is 0, or a denormal, which GPUs flush to 0.
// Inputs: 0 0 0 0 0 0 -> 7 7
void zero_length_guard() {
  vec3 a = vec3(v[0], v[1], v[2]), b = vec3(v[3], v[4], v[5]);
  r[0] = length(a) < 1.17549435e-38 ? 7.0 : normalize(a).x;
  r[1] = length(b) < 1e-20 ? 7.0 : normalize(b).x;
}
