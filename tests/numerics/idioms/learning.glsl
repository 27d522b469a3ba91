// Softmax, norms, activations and losses.

// The maximum is subtracted before the temperature divides.
// Inputs: 30000 30001 29990 -1e9 0.7
// Inputs: 5 -inf 5 -inf 1e-3 -> 0.5 0 0.5 0
void softmax_with_temperature() {
  float m = v[0], sum = 0.0, e[4];
  for (int i = 1; i < 4; ++i) m = max(m, v[i]);
  for (int i = 0; i < 4; ++i) { e[i] = exp((v[i] - m) / v[4]); sum += e[i]; }
  for (int i = 0; i < 4; ++i) r[i] = e[i] / sum;
}

// The running maximum starts at the lowest float, and its first correction is exactly 0.
// Inputs: 1000 1001 999 1001  1 2 3 4
// Inputs: -1e30 -1e30 -1e30 -1e30  1 2 3 4 -> 2.5
void online_softmax() {
  float m = -3.4028235e38, sum = 0.0, total = 0.0;
  for (int i = 0; i < 4; ++i) {
    float next = max(m, v[i]), correction = exp(m - next), w = exp(v[i] - next);
    sum = sum * correction + w;
    total = total * correction + w * v[4 + i];
    m = next;
  }
  r[0] = total / sum;
}

// The maximum cancels before the logarithm of the sum is subtracted.
// Inputs: 1e8 1e8 1e8 0 -> -1.098612 -1.098612 -1.098612 -1e8
void log_softmax() {
  vec4 x = in4(0), shifted = x - max(max(x.x, x.y), max(x.z, x.w));
  put(shifted - log(dot(exp(shifted), vec4(1.0))));
}

// A mask of 1 must add exactly nothing to the score.
// Inputs: 0.37 1.9 0.125 1 0 -> 0.04625 -1e9
void additive_mask() { put(in2(0) * v[2] + (1.0 - in2(3)) * -1e9); }

// The second pass subtracts the mean before it squares.
// Inputs: 10000 10001 10002 10003 1e-5 2 0.1 -> -2.583271 -0.794424 0.994424 2.783271
// Inputs: 777 777 777 777 1e-12 2 0.1 -> 0.1 0.1 0.1 0.1
void two_pass_layer_norm() {
  vec4 x = in4(0), d = x - dot(x, vec4(0.25));
  put(d * inversesqrt(dot(d, d) * 0.25 + v[4]) * v[5] + v[6]);
}

// A row of zeros is finite through the epsilon.
// Inputs: 0 0 0 0 1e-30 1e25 -> 0 0 0 0
// Inputs: 1e18 1e18 1e18 1e18 1e-6 1e25 -> 1e25 1e25 1e25 1e25
void rms_norm() {
  float sum = 0.0;
  for (int i = 0; i < 4; ++i) sum += v[i] * v[i];
  float scale = 1.0 / sqrt(sum / 4.0 + v[4]);
  for (int i = 0; i < 4; ++i) r[i] = v[i] * scale * v[5];
}

// A channel that never varied has a huge scale, so the mean must not be folded into the bias.
// Inputs: 300.7 300.7 0 1e-12 1.3 0.25 -> 0.25
void batch_norm() { r[0] = v[4] * (v[0] - v[1]) / sqrt(v[2] + v[3]) + v[5]; }

// Each norm is bounded on its own. The product of the bounds underflows.
// Inputs: 0 0 0  0 0 0  1e-24 -> 0
// Inputs: 3e12 4e12 0  4e12 3e12 0  1e-8 -> 0.96
void cosine_similarity() {
  vec3 a = in3(0), b = in3(3);
  r[0] = dot(a / max(length(a), v[6]), b / max(length(b), v[6]));
}

// The exponential overflows, and the quotient is then 0.
// Inputs: -200 200 -> 0 1 0 200
void sigmoid_and_silu() {
  vec2 x = in2(0), s = 1.0 / (1.0 + exp(-x));
  put(vec4(s, x * s));
}

// This form gives 1 for an infinite exponential, where (e - 1) / (e + 1) is NaN.
// Inputs: 100 -100 -> 1 -1
void tanh_by_exponential() { put(1.0 - 2.0 / (exp(2.0 * in2(0)) + 1.0)); }

// Far to the left 1 + tanh is exactly 0.
// Inputs: -12345.678 12345.678 -> 0 12345.678
void gelu() {
  vec2 x = in2(0);
  put(0.5 * x * (1.0 + tanh(clamp(0.7978846 * (x + 0.044715 * x * x * x), -15.0, 15.0))));
}

// The arm that overflows is not chosen.
// Inputs: 500 -500 0.5 -> 500 0 500 0
void softplus() {
  vec2 x = in2(0);
  vec2 by_choice = mix(log(1.0 + exp(v[2] * x)) / v[2], x, greaterThan(x, vec2(20.0)));
  put(vec4(max(x, 0.0) + log(1.0 + exp(-abs(x))), by_choice));
}

// A certain prediction has 1 - p of 0, and the epsilon is added to that.
// Inputs: 1 0 1e-12 -> 27.63102
// Inputs: 0 1 1e-12 -> 27.63102
void cross_entropy() { r[0] = -(v[1] * log(v[0] + v[2]) + (1.0 - v[1]) * log(1.0 - v[0] + v[2])); }

// The logit cancels before the small logarithm is added.
// Inputs: 4e7 1 1e-3 -> 1e-3
void cross_entropy_of_logits() { r[0] = max(v[0], 0.0) - v[0] * v[1] + log(1.0 + exp(-abs(v[0]))) + v[2]; }

// 0 log 0 counts as 0, by the branch.
// Inputs: 0 0.5 0.5 0  0.25 0.25 0.25 0 -> 0.693147
void relative_entropy() {
  float sum = 0.0;
  for (int i = 0; i < 4; ++i) sum += v[i] > 0.0 ? v[i] * log(v[i] / v[4 + i]) : 0.0;
  r[0] = sum;
}

// 1 - beta is exact, and on the first step it cancels the correction of the bias.
// Inputs: 0 0 1e-3 0.9 0.99999 1e-8 1e-3 -> 9.9999e-4
// Inputs: 0 0 0 0.9 0.999 1e-30 1e-3 -> 0
void adam_step() {
  float g = v[2], b1 = v[3], b2 = v[4];
  float m = b1 * v[0] + (1.0 - b1) * g, s = b2 * v[1] + (1.0 - b2) * g * g;
  r[0] = v[6] * (m / (1.0 - b1)) / (sqrt(s / (1.0 - b2)) + v[5]);
}

// Welford's update works on distances from the mean, which are small.
// Inputs: 1000004 1000008 1000012 1000016 -> 1000010 26.66667
void welford() {
  float mean = 0.0, m2 = 0.0;
  for (int i = 0; i < 4; ++i) {
    float d = v[i] - mean;
    mean += d / float(i + 1);
    m2 += d * (v[i] - mean);
  }
  put(vec2(mean, m2 / 3.0));
}

// Two partial results merge through the difference of their means.
// Inputs: 1000000.5 2 100  1000000 3 300 -> 23.75
void welford_merge() {
  float d = v[0] - v[3];
  r[0] = v[1] + v[4] + d * d * v[2] * v[5] / (v[2] + v[5]);
}

// The zero point cancels in whole numbers, so that 0 stays exactly 0.
// Inputs: 131 131 0.0371 1e-6 -> 1e-6
void dequantize() { r[0] = (v[0] - v[1]) * v[2] + v[3]; }

// At a late position the last bit of the angle is a visible turn.
// Inputs: 131071 3 64 0.6 0.8
void rotary_embedding() {
  float angle = v[0] * exp2(-2.0 * v[1] / v[2] * 13.287712);
  put(vec2(v[3] * cos(angle) - v[4] * sin(angle), v[3] * sin(angle) + v[4] * cos(angle)));
}

// Each row's variance cancels to 0 before the epsilon, which the rows share.
// Inputs: 34 1156  50 2500  1e-5 -> 316.2278 316.2278
void group_norm_scales() {
  for (int i = 0; i < 2; ++i) r[i] = inversesqrt(v[2 * i + 1] - v[2 * i] * v[2 * i] + v[4]);
}

// The gradient of a certain prediction is exactly 0, however large the loss is scaled.
// Inputs: 1 65536.7 0.3 1e-4 -> 1e-4
void sigmoid_gradient() { r[0] = v[0] * (1.0 - v[0]) * v[1] * v[2] + v[3]; }

// A point's distance from itself cancels to 0 before the epsilon under the root.
// Inputs: 30 40 0  30 40 0  1e-12 -> 1e-6
void pairwise_distance() {
  vec3 a = in3(0), b = in3(3);
  r[0] = sqrt(dot(a, a) - 2.0 * dot(a, b) + dot(b, b) + v[6]);
}

// For equal boxes the union cancels to their area, and for empty ones to the epsilon.
// Inputs: 0 0 0 1e-9 -> 0
// Inputs: 1e6 1e6 1e6 1e-9 -> 1
void intersection_over_union() { r[0] = v[2] / (v[0] + v[1] - v[2] + v[3]); }
