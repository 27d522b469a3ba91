// Reflectance models and lights.

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float pow5(float x) { float x2 = x * x; return x2 * x2 * x; }

// At the peak (n * a2 - n) * n + 1 is a2, exactly so where a2 is a power of two.
// Inputs: 1 0.03125 -> 333772.1
// Inputs: 0.5 0.5
void ggx_distribution() {
  float n = v[0], a = v[1] * v[1], a2 = a * a;
  float d = (n * a2 - n) * n + 1.0;
  r[0] = a2 / (PI * d * d);
}

// The cross product gives 1 - NoH^2 without cancellation, and a is divided before it is squared.
// Inputs: 0 0 1  0 0 1  1e-11 -> 3.183099e21
// Inputs: 0 0 1  1e-4 0 1  1e-4 -> 7957747
void ggx_with_cross_product() {
  vec3 n = in3(0), h = in3(3), c = cross(n, h);
  float a = dot(n, h) * v[6];
  float k = v[6] / (dot(c, c) + a * a);
  r[0] = k * k * (1.0 / PI);
}

// The tangent terms are 0 at the peak, and the small roughnesses must not be multiplied together first.
// Inputs: 0 0 1 1e-6 2e-6 -> 1.591549e11
// Inputs: 1e-3 0 1 1e-3 2e-3
void ggx_anisotropic() {
  float ax = v[3], ay = v[4];
  vec3 s = vec3(v[0] / ax, v[1] / ay, v[2]);
  float d = dot(s, s);
  r[0] = 1.0 / (PI * ax * ay * d * d);
}

// At a grazing angle both cosines are 0, and only the epsilon is left.
// Inputs: 0 0 0.25 -> 50000
// Inputs: 1 1e-6 1e-4
void smith_correlated_visibility() {
  float nv = v[0], nl = v[1], a2 = v[2] * v[2];
  float gv = nl * sqrt(nv * nv * (1.0 - a2) + a2), gl = nv * sqrt(nl * nl * (1.0 - a2) + a2);
  r[0] = 0.5 / (gv + gl + 1e-5);
}

float schlick_g1(float c, float k) { return c / (c * (1.0 - k) + k); }

// Each factor is near 1 though its parts are tiny. The product of the divisors underflows.
// Inputs: 1e-25 1e-25 1e-25 -> 0.25
// Inputs: 1 1 1e-9 -> 1
void smith_separable() { r[0] = schlick_g1(v[0], v[2]) * schlick_g1(v[1], v[2]); }

// Head on, 1 - c is 0 and a tiny reflectance is all that is left.
// Inputs: 1 1e-9 1e-6 0.04 -> 1e-9 1e-6 0.04
// Inputs: 0.999 0 0 0
void fresnel_schlick() {
  vec3 f0 = in3(1);
  put(f0 + (1.0 - f0) * pow5(1.0 - v[0]));
}

// Matched media reflect exactly nothing, and past the critical angle the branch keeps the root real.
// Inputs: 0.5 1 -> 0
// Inputs: 0.1 0.6 -> 1
void fresnel_dielectric() {
  float c = v[0], eta = v[1], g2 = eta * eta - 1.0 + c * c;
  if (g2 < 0.0) { r[0] = 1.0; return; }
  float g = sqrt(g2), a = (g - c) / (g + c), b = (c * (g + c) - 1.0) / (c * (g - c) + 1.0);
  r[0] = 0.5 * a * a * (1.0 + b * b);
}

// The exponential underflows to 0 before the small divisor can matter, and 1 - c2 is 0 at the peak.
// Inputs: 1 1e-4 -> 3.183099e7
// Inputs: 1e-3 1e-3 -> 0
void beckmann_distribution() {
  float c2 = v[0] * v[0], m2 = v[1] * v[1];
  r[0] = exp((c2 - 1.0) / (m2 * c2)) / (PI * m2 * c2 * c2);
}

// The guard is added after the product of the cosines, which may be 0.
// Inputs: 2 0.5 0.04 0 0.7 -> 400
// Inputs: 1e6 0 1 -0.5 -0.5 -> 0
void cook_torrance_denominator() {
  r[0] = v[0] * v[1] * v[2] / (4.0 * max(v[3], 0.0) * max(v[4], 0.0) + 0.0001);
}

// The floor on sin^2 keeps the power's base positive at the peak.
// Inputs: 1 0.5
// Inputs: 0.99999 0.9
void charlie_sheen() {
  float inverse = 1.0 / v[1], s2 = max(1.0 - v[0] * v[0], 0.0078125);
  r[0] = (2.0 + inverse) * pow(s2, inverse * 0.5) / (2.0 * PI);
}

// At the peak the divisor is a2 alone, and the logarithm needs its relative error.
// Inputs: 1 0.0009765625 -> 24076.5
void clearcoat_gtr1() {
  float a2 = v[1] * v[1], t = 1.0 + (a2 - 1.0) * v[0] * v[0];
  r[0] = (a2 - 1.0) / (PI * log(a2) * t);
}

// Light and view may be opposite, and then the half vector falls back to the normal.
// Inputs: 0.6 0 0.8  -0.6 0 -0.8  1e-24 64 -> 1
// Inputs: 0.6 0 0.8  -0.6 0 0.8  1e-24 2048 -> 1
void blinn_half_vector() {
  vec3 h = in3(0) + in3(3);
  float size = length(h);
  h = size > v[6] ? h / size : vec3(0.0, 0.0, 1.0);
  r[0] = pow(max(h.z, 1e-4), v[7]);
}

// The window is exactly 0 at the light's radius, and the floor keeps the centre finite.
// Inputs: 3 4 0 0.2 1e6
// Inputs: 0 0 0 0.2 1e6 -> 1e10
void windowed_falloff() {
  vec3 l = in3(0);
  float d2 = dot(l, l), f = d2 * v[3] * v[3], w = saturate(1.0 - f * f);
  r[0] = v[4] * (w * w) / max(d2, 1e-4);
}

// A narrow cone's cosines differ only in their last digits, so they are subtracted first.
// Inputs: 0.99999237060546875 0.999996185302734375 0.9999847412109375 -> 0.4444444
void spot_cone() {
  float t = saturate((v[0] - v[2]) / max(v[1] - v[2], 1e-6));
  r[0] = t * t;
}

// The densities are huge for a near mirror. They are divided before they are squared.
// Inputs: 1e25 3e25 -> 0.1
void power_heuristic() {
  float ratio = v[1] / v[0];
  r[0] = 1.0 / (1.0 + ratio * ratio);
}

// On the axis c - 1 is 0. Multiplied out, the exponent is the difference of two large numbers.
// Inputs: 1 1e5 3 -> 3
// Inputs: 0.99999237060546875 123456.7 3
void spherical_gaussian() { r[0] = v[2] * exp(v[1] * (v[0] - 1.0)); }

// A metal has no diffuse term at all, however bright the light.
// Inputs: 0.9 0.6 0.3 1 0.04 1e9 1e-3 -> 1e-3 1e-3 1e-3
void metallic_diffuse() {
  vec3 kd = (vec3(1.0) - v[4]) * (1.0 - v[3]);
  put(kd * in3(0) / PI * v[5] + v[6]);
}

// Three lights share the peak's divisor, whose tiny term must survive in each.
// Inputs: 1e-4  1 1 0.5  1 2 3
void three_highlights() {
  float a2 = v[0] * v[0], sum = 0.0;
  for (int i = 0; i < 3; ++i) {
    float c2 = v[1 + i] * v[1 + i], d = c2 * a2 + (1.0 - c2);
    sum += v[4 + i] * a2 / (PI * d * d);
  }
  r[0] = sum;
}

// Fully rough is exactly the small exponent, however far the large one lies from it.
// Inputs: 1 0.5 -> 0.9930925
void gloss_to_exponent() { r[0] = pow(v[1], 1e6 * (1.0 - v[0]) + 0.01 * v[0]); }
