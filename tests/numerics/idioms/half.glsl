// float16_t and mediump, which end at 65504 and lose digits below 6e-5.

// Each term is scaled before the sum, which would overflow.
// Precision: half
// Inputs: 60000 60000 50000 50000 -> 55000
void half_average() {
  f16vec4 x = f16vec4(in4(0));
  r[0] = float(x.x * 0.25hf + x.y * 0.25hf + x.z * 0.25hf + x.w * 0.25hf);
}

// The lanes are scaled before they are squared.
// Precision: half
// Inputs: 3000 4000 0 -> 5000
void half_length() {
  f16vec3 a = f16vec3(in3(0)) * 0.015625hf;
  r[0] = float(sqrt(dot(a, a)) * 64.0hf);
}

// The exposure comes first, and only then the two gains.
// Precision: half
// Inputs: 30000 20000 10000  0.001 300 2 -> 18000 12000 6000
// Inputs: 0.001 0.002 0.004  400 400 0.5 -> 80 160 320
void half_exposure() { put(vec3(f16vec3(in3(0)) * float16_t(v[3]) * float16_t(v[4]) * float16_t(v[5]))); }

// The product of the two divisors overflows, or vanishes.
// Precision: half
// Inputs: 45000 300 300 -> 0.5
// Inputs: 0.0001 0.0001 0.0001 -> 10000
void half_two_divisions() { r[0] = float(float16_t(v[0]) / float16_t(v[1]) / float16_t(v[2])); }

// The square of the threshold is 0 at 16 bits.
// Precision: half
// Inputs: 0 0 0 -> 0 0 1
void half_normalize_guard() {
  f16vec3 a = f16vec3(in3(0));
  put(vec3(length(a) < 0.0001hf ? f16vec3(0.0hf, 0.0hf, 1.0hf) : normalize(a)));
}

// The normal is made a unit vector before it meets a bright light.
// Precision: half
// Inputs: 60 80 0  3000 4000 0 -> 5000
void half_lambert() { r[0] = float(dot(normalize(f16vec3(in3(0))), f16vec3(in3(3)))); }

// The difference of the ends overflows, but neither weighted end does.
// Precision: half
// Inputs: -50000 50000 0.75 -> 25000
void half_blend() {
  float16_t t = float16_t(v[2]);
  r[0] = float(float16_t(v[0]) * (1.0hf - t) + float16_t(v[1]) * t);
}

// The maximum cancels before the scale applies.
// Precision: half
// Inputs: 30000 29984 4 -> 1 0
// Inputs: 1000 999 1.3
void half_softmax() {
  f16vec2 x = f16vec2(in2(0)), e = exp((x - max(x.x, x.y)) * float16_t(v[2]));
  put(vec2(e / (e.x + e.y)));
}

// The squares are summed at 32 bits, and the widening must stay before the product.
// Precision: half
// Inputs: 3000 4000 0 0 -> 1.2 1.6 0 0
void half_rms_norm() {
  vec4 x = vec4(f16vec4(in4(0)));
  put(vec4(f16vec4(x * inversesqrt(dot(x, x) * 0.25 + 1e-6))));
}

// Adding and subtracting 1536 rounds at 16 bits.
// Precision: exact
// Inputs: 2.75 -> 3
void half_magic_round() { r[0] = float((float16_t(v[0]) + 1536.0hf) - 1536.0hf); }

// The quotient is formed before it is squared, since a^4 underflows.
// Precision: half
// Inputs: 0 1 0.01 -> 3183.1
void mediump_ggx() {
  mediump float s2 = v[0], c = v[1], roughness = v[2];
  mediump float a = c * roughness, k = roughness / (s2 + a * a);
  r[0] = min(k * k * (1.0 / PI), 65504.0);
}

// The difference of the positions is taken at full precision, and only then narrowed.
// Precision: half
// Inputs: 100003 100004 0  100000 100000 0  50 -> 2
void mediump_light_vector() {
  mediump vec3 l = in3(0) - in3(3);
  mediump float intensity = v[6];
  r[0] = intensity / dot(l, l);
}

// The range scales the vector before it is squared.
// Precision: half
// Inputs: 300 400 0  0.001 -> 0.75
void mediump_attenuation() {
  mediump vec3 l = in3(0);
  mediump float inverse_range = v[3];
  mediump vec3 scaled = l * inverse_range;
  r[0] = max(1.0 - dot(scaled, scaled), 0.0);
}

// The guard is too small for 16 bits, so it is applied at full precision.
// Precision: half
// Inputs: 0 1e-9 -> 1
void mediump_full_guard() {
  mediump float x = v[0];
  mediump float square = x * x;
  highp float wide = square;
  r[0] = v[1] / (wide + 1e-9);
}

// The weights come before the sum of bright samples.
// Precision: half
// Inputs: 60000 50000 60000  0.25 0.5 -> 55000
void mediump_blur() {
  mediump vec3 c = in3(0);
  mediump float side = v[3], centre = v[4];
  r[0] = c.x * side + c.y * centre + c.z * side;
}
