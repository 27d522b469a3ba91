// Tone mapping, colour spaces and blending.

float luminance(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); }

// The quotient is below 1 before it meets the colour, so the sun does not overflow. Black needs the floor.
// Inputs: 1e25 1e25 1e25 -> 1 1 1
// Inputs: 0 0 0 -> 0 0 0
void reinhard_luminance() {
  vec3 c = in3(0);
  float l = luminance(c);
  put(c * (l / (1.0 + l) / max(l, 1e-20)));
}

// 1 - peak is exact near white, and the epsilon is added to that.
// Inputs: 1 0.5 0.25 1e-8 -> 1e8 5e7 2.5e7
void inverse_reinhard() {
  vec3 c = in3(0);
  put(c / (1.0 - max(c.r, max(c.g, c.b)) + v[3]));
}

// The exposure brings the radiance into range before it is squared.
// Inputs: 1e22 3e21 0  1e-22
void aces_fit() {
  vec3 x = in3(0) * v[3];
  put(clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0.0, 1.0));
}

// The toe is subtracted and bounded first, so that the power's base is never negative.
// Inputs: 0.004 0 1e4 -> 0 0
void filmic_toe() {
  vec3 x = max(vec3(0.0), in3(0) - 0.004);
  put(pow(x * (6.2 * x + 0.5) / (x * (6.2 * x + 1.7) + 0.06), vec3(2.2)));
}

// The power is NaN for a negative channel, and must stay in the arm that is not chosen.
// Inputs: -0.01 0.0031308 1
void srgb_encode() {
  vec3 c = in3(0);
  put(mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThanEqual(c, vec3(0.0031308))));
}

// Near white c2 - c3 * p is a small difference that is raised to a high power, and black needs the bound.
// Inputs: 1 -> 10000
// Inputs: 0 -> 0
void pq_decode() {
  float p = pow(v[0], 1.0 / 78.84375);
  r[0] = 10000.0 * pow(max(p - 0.8359375, 0.0) / (18.8515625 - 18.6875 * p), 1.0 / 0.1593017578125);
}

// For grey the chroma is exactly 0, and the epsilon is added to that.
// Inputs: 0.7 0.7 0.7 -> 0 0 0.7
// Inputs: 0 0 0 -> 0 0 0
void rgb_to_hsv() {
  vec3 c = in3(0);
  float top = max(c.r, max(c.g, c.b)), chroma = top - min(c.r, min(c.g, c.b));
  float d = 6.0 * chroma + 1e-10, hue;
  if (top == c.r) hue = (c.g - c.b) / d;
  else if (top == c.g) hue = (c.b - c.r) / d + 1.0 / 3.0;
  else hue = (c.r - c.g) / d + 2.0 / 3.0;
  put(vec3(hue, chroma / (top + 1e-10), top));
}

// For white and for black the divisor cancels to the epsilon.
// Inputs: 1 1 1e-10 -> 0
// Inputs: 0 0 1e-10 -> 0
void hsl_saturation() {
  float lightness = (v[0] + v[1]) * 0.5;
  r[0] = (v[0] - v[1]) / (1.0 - abs(2.0 * lightness - 1.0) + v[2]);
}

// 1 - x - y is exactly 0 on the red edge of the diagram.
// Inputs: 0.75 0.25 12345.678 -> 37037.03 12345.678 0
void xyy_to_xyz() {
  float scale = v[2] / max(v[1], 1e-10);
  put(vec3(v[0] * scale, v[2], (1.0 - v[0] - v[1]) * scale));
}

// A channel that is 0 or negative passes the cube root through its sign.
// Inputs: 0 -0.008 27 -> 0 -0.2 3
void signed_cube_root() {
  vec3 c = in3(0);
  put(sign(c) * pow(abs(c) + 1e-30, vec3(1.0 / 3.0)));
}

// An opaque source hides even the sun completely.
// Inputs: 0.01 0.02 0.03 1  1e7 6e4 1e9 -> 0.01 0.02 0.03
void alpha_over() { put(in3(0) * v[3] + in3(4) * (1.0 - v[3])); }

// 1 - blend is 0 for white, and the epsilon comes after it.
// Inputs: 0 0.5 1e-8  1 1 1 -> 0 1 0.1
void colour_dodge() { put(min(in3(0) / (1.0 - in3(3) + 1e-7), 1.0)); }

// The logarithm of black is finite through the epsilon, and the product of these luminances is out of range.
// Inputs: 0 1e20 1e20 1e20 -> 3.162278e13
void log_average_luminance() {
  float sum = 0.0;
  for (int i = 0; i < 4; ++i) sum += log(v[i] + 1e-6);
  r[0] = exp(sum / 4.0);
}

// At the threshold the knee is exactly 0, however narrow it is.
// Inputs: 1000 1000 0 -> 0
// Inputs: 0 1 0.5 -> 0
void bloom_soft_knee() {
  float over = v[0] - v[1], soft = clamp(over + v[2], 0.0, 2.0 * v[2]);
  soft = soft * soft / (4.0 * v[2] + 1e-5);
  r[0] = max(soft, over) / max(v[0], 1e-5);
}

// At the black point the base is exactly 0. A little below it, the power is NaN.
// Inputs: 0.1 0.1 0.9 2.2 -> 0
// Inputs: 0.37 0.37 0.81 2.2 -> 0
void levels() { r[0] = pow((max(v[0], v[1]) - v[1]) / (v[2] - v[1]), 1.0 / v[3]); }

// A flat neighbourhood has a box of no size, and the history is clipped to its centre.
// Inputs: 300 300 300  300 300 300  300.5 300 299 -> 300 300 300
void clip_history() {
  vec3 centre = 0.5 * (in3(3) + in3(0)), extent = 0.5 * (in3(3) - in3(0)) + 1e-8, d = in3(6) - centre;
  vec3 units = abs(d / extent);
  float most = max(units.x, max(units.y, units.z));
  put(most > 1.0 ? centre + d / most : in3(6));
}

// A step picks the one colour exactly, however bright the other is.
// Inputs: 1e9 1e9 1e9  0.1 0.2 0.3  0.7 -> 0.1 0.2 0.3
void choose_by_step() {
  float t = step(0.5, v[6]);
  put(in3(0) * (1.0 - t) + in3(3) * t);
}

// On a texel's centre the weights of its bright neighbours are exactly 0.
// Inputs: 1e8 1e8 1e8 0.25  1 1 -> 0.25
void bilinear_weights() {
  vec2 f = in2(4), g = 1.0 - f;
  r[0] = (v[0] * g.x + v[1] * f.x) * g.y + (v[2] * g.x + v[3] * f.x) * f.y;
}

// Grey has no chroma, because the channels are subtracted before they are weighted.
// Inputs: 54321.1 54321.1 54321.1 -> 0 0
void chroma_of_grey() {
  vec3 c = in3(0);
  put(vec2((c.b - c.g) * 0.5 - (c.r - c.g) * 0.1146, (c.r - c.g) * 0.5 - (c.b - c.g) * 0.0458));
}

// Contrast turns about the pivot, so that the darkest value gives exactly 0 under the power.
// Inputs: 0.1 1.25 -> 0
void contrast_then_gamma() { r[0] = pow(max((v[0] - 0.5) * v[1] + 0.5, 0.0), 0.1); }
