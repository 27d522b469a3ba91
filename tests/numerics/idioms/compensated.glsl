// Arithmetic that measures its own rounding errors.

vec2 two_sum(float a, float b) {
  float s = a + b, part = s - a;
  return vec2(s, (a - (s - part)) + (b - part));
}

vec2 quick_two_sum(float a, float b) {
  float s = a + b;
  return vec2(s, b - (s - a));
}

vec2 veltkamp_split(float a) {
  float c = a * 4097.0, high = c - (c - a);
  return vec2(high, a - high);
}

vec2 two_product(float a, float b) {
  vec2 x = veltkamp_split(a), y = veltkamp_split(b);
  float p = a * b;
  return vec2(p, ((x.x * y.x - p) + x.x * y.y + x.y * y.x) + x.y * y.y);
}

// The correction is carried round the loop.
// Inputs: 1e8 3 3 3 3 3 3 -1e8 -> 16
void kahan_sum() {
  float sum = 0.0, lost = 0.0;
  for (int i = 0; i < 8; ++i) {
    float y = v[i] - lost, t = sum + y;
    lost = (t - sum) - y;
    sum = t;
  }
  r[0] = sum;
}

// The branch picks the operand that lost digits.
// Inputs: 1 1e20 1 -1e20 -> 2
void neumaier_sum() {
  float sum = 0.0, lost = 0.0;
  for (int i = 0; i < 4; ++i) {
    float t = sum + v[i];
    if (abs(sum) >= abs(v[i])) lost += (sum - t) + v[i];
    else lost += (v[i] - t) + sum;
    sum = t;
  }
  r[0] = sum + lost;
}

// The sum and its correction live in an array whose index is not known.
// Inputs: 1 1e8 3 -> 1e8 -3
void kahan_in_memory() {
  float sums[2] = float[](0.0, 0.0), lost[2] = float[](0.0, 0.0);
  int bin = int(v[0]) & 1;
  for (int i = 1; i < 3; ++i) {
    float y = v[i] - lost[bin], before = sums[bin];
    sums[bin] = before + y;
    lost[bin] = (sums[bin] - before) - y;
  }
  put(vec2(sums[1], lost[1]));
}

// The low word holds what the high one lost.
// Inputs: 1e8 0.25 3 1e-3 -> 1e8 3.251
void double_single_sum() {
  vec2 s = two_sum(v[0], v[2]);
  put(quick_two_sum(s.x, s.y + (v[1] + v[3])));
}

// Dekker's product needs the halves to be exact.
// Inputs: 1.2345678 1e-8 7.6543210 -2e-7
void double_single_product() {
  vec2 p = two_product(v[0], v[2]);
  put(quick_two_sum(p.x, p.y + (v[0] * v[3] + v[1] * v[2])));
}

// The remainder of the first quotient gives the second.
// Inputs: 1 3 -> 0.33333334 -9.934107e-9
void double_single_quotient() {
  float q = v[0] / v[1];
  vec2 p = two_product(q, v[1]);
  put(vec2(q, ((v[0] - p.x) - p.y) / v[1]));
}

// The square of the rounded root is not the radicand.
// Inputs: 2 -> 1.4142135 2.420323e-8
void double_single_root() {
  float s = sqrt(v[0]);
  vec2 p = two_product(s, s);
  put(vec2(s, ((v[0] - p.x) - p.y) / (2.0 * s)));
}

// The errors of the products are summed on their own, and added last.
// Inputs: 4097 4096 1  4097 -4098 0.5 -> 1.5
void compensated_dot() {
  float sum = 0.0, lost = 0.0;
  for (int i = 0; i < 3; ++i) {
    vec2 p = two_product(v[i], v[3 + i]), s = two_sum(sum, p.x);
    sum = s.x;
    lost += p.y + s.y;
  }
  r[0] = sum + lost;
}

// Cody and Waite subtract the parts of 2 pi in turn. Their sum is no float.
// Inputs: 1000 -> 0.9735362
// Inputs: 6283.1855 -> 2.396954e-4
void reduce_angle() {
  float k = round(v[0] * 0.15915494);
  r[0] = ((v[0] - k * 6.28125) - k * 1.9350051879882812e-3) - k * 3.0199160e-7;
}

// The step is rounded to what x + h can hold, before it divides.
// Inputs: 1000 1e-4 2 -> 2
void representable_step() {
  float moved = v[0] + v[1], h = moved - v[0];
  r[0] = (moved * v[2] - v[0] * v[2]) / h;
}

// The loop ends when 1 + e is 1.
// Precision: exact
// Inputs: 1 -> 5.9604645e-8
void machine_epsilon() {
  float e = v[0];
  for (int i = 0; i < 60 && v[0] + e > v[0]; ++i) e *= 0.5;
  r[0] = e;
}

// The conjugate avoids sqrt(x + 1) - sqrt(x), and the half angle avoids 1 - cos.
// Inputs: 1e12 1e-5 -> 5e-7 0.5
void conjugate_forms() {
  float s = sin(0.5 * v[1]);
  put(vec2(1.0 / (sqrt(v[0] + 1.0) + sqrt(v[0])), 2.0 * s * s / (v[1] * v[1])));
}

// Near a triple root only the factored polynomial has any digits.
// Inputs: 1.0009765625 1 -> 9.313226e-10 9.313226e-10
void factored_cubic() { put(vec2((v[0] - 1.0) * (v[0] - 1.0) * (v[0] - 1.0), pow(v[0] - v[1], 3.0))); }
