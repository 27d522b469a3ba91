// Tests for NaN and infinity, and code that scrubs them or relies on them.

// Only NaN differs from itself.
// Inputs: 0 0 -> 7
// Inputs: inf inf -> 7
void unequal_to_itself() {
  float q = v[0] / v[1];
  r[0] = q != q ? 7.0 : q;
}

// NaN is neither below, above nor equal to 0.
// Inputs: nan 2 -> 7
// Inputs: inf 0 -> 7
void unordered_with_zero() {
  float x = v[0] * v[1];
  r[0] = (x < 0.0 || x > 0.0 || x == 0.0) ? x : 7.0;
}

// x - x and x * 0 are 0 only for a finite x.
// Inputs: inf -> 7 7
// Inputs: 3 -> 3 3
void finite_by_arithmetic() {
  float x = v[0];
  put(vec2(x - x == 0.0 ? x : 7.0, x * 0.0 == 0.0 ? x : 7.0));
}

// Only 0 and infinity equal their doubles.
// Inputs: inf -> 7
void infinite_by_doubling() { r[0] = (v[0] != 0.0 && v[0] * 2.0 == v[0]) ? 7.0 : v[0]; }

// The exponent's bits show the overflow of a product, although the quotient would be finite.
// Inputs: 1e30 1e30 -> 7
void finite_by_bits() {
  float x = v[0] * v[1] / v[1];
  r[0] = (floatBitsToUint(x) & 0x7f800000u) == 0x7f800000u ? 7.0 : x;
}

// One bad sample must not spread into the history.
// Inputs: 1 0 2  0 0.3 0.4 0.5 -> 0.3 0.4 0.5
void scrub_sample() {
  vec3 c = in3(0) / v[3];
  if (any(isnan(c)) || any(isinf(c))) c = in3(4);
  put(mix(in3(4), c, 0.1));
}

// The sum of the lanes is NaN if any lane is, even one whose weight is 0.
// Inputs: 0.5 nan 0.5 -> 7
// Inputs: 0.5 inf 0.5 -> 7
void scrub_by_dot() { r[0] = isnan(dot(in3(0), vec3(1.0, 0.0, 0.0))) ? 7.0 : v[0]; }

// The negated comparison is true for NaN, and its opposite is not.
// Inputs: 0 0 -> 0
void reject_bad_weight() {
  float w = sqrt(v[0]) / v[1];
  r[0] = !(w > 0.0) ? 0.0 : 1.0 / w;
}

// A ratio of two vanished densities is NaN, also where the factors cancel on paper.
// Inputs: 0.5 0 -> 7 7
void cancelled_density() {
  float weight = v[0] * v[1] / v[1], ratio = v[1] / v[1];
  put(vec2(isnan(weight) ? 7.0 : weight, isnan(ratio) ? 7.0 : ratio));
}

// The round trips through a square and an exponential overflow, and the shader asks whether they did.
// Inputs: 1e30 200 -> 7 7
void failed_round_trips() {
  float a = sqrt(v[0] * v[0]), b = log(exp(v[1]));
  put(vec2(isinf(a) ? 7.0 : a, isinf(b) ? 7.0 : b));
}

// A miss is infinitely far, and the choice must not become a product with 0.
// Inputs: inf 2.5 inf inf  0.1 0.2 0.3 0.4 -> 2.5 0.2
void nearest_hit() {
  float nearest = uintBitsToFloat(0x7f800000u), material = 0.0;
  for (int i = 0; i < 4; ++i) {
    if (v[i] < nearest) { nearest = v[i]; material = v[4 + i]; }
  }
  put(isinf(nearest) ? vec2(-1.0) : vec2(nearest, material));
}

// An open circuit has an infinite resistance, whose reciprocal is 0.
// Inputs: inf 5 -> 5
// Inputs: 0 5 -> 0
// Inputs: 1e30 1e30 -> 5e29
void harmonic_sum() { r[0] = 1.0 / (1.0 / v[0] + 1.0 / v[1]); }

// The bound turns infinity into the largest 16-bit float before the weight of 0 meets it.
// Inputs: inf 0 0.5 -> 0.5
void bound_before_weight() { r[0] = min(v[0] * 4.0, 65504.0) * v[1] + v[2]; }
