// Signed distances, directions and rotations.

// Inside the box the outer part is the length of a zero vector. On a face the distance is exactly 0.
// Inputs: 1000.5 0 0  1000 0 0  0.5 1 1 -> 0
// Inputs: 1000.25 0 0  1000 0 0  0.5 1 1 -> -0.25
void box_distance() {
  vec3 q = abs(in3(0) - in3(3)) - in3(6);
  r[0] = length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0);
}

// A capsule whose ends meet is a sphere, through the floor on its squared length.
// Inputs: 3 4 0  0 0 0  0 0 0  1 -> 4
// Inputs: 9000.5 9000.25 0  9000 9000 0  9001 9000 0  0.125 -> 0.125
void capsule_distance() {
  vec3 pa = in3(0) - in3(3), ba = in3(6) - in3(3);
  r[0] = length(pa - ba * clamp(dot(pa, ba) / max(dot(ba, ba), 1e-30), 0.0, 1.0)) - v[9];
}

// The scene starts as a huge distance, which a weight of exactly 0 must remove.
// Inputs: 1e20 0.3 0.1 -> 0.3
// Inputs: 0.3 1e10 0.1 -> 0.3
void polynomial_smooth_min() {
  float a = v[0], b = v[1], k = v[2], h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0);
  r[0] = b * (1.0 - h) + a * h - k * h * (1.0 - h);
}

// The minimum is taken out first, since both exponentials underflow for a distant point.
// Inputs: 100 100 32 -> 99.96875
void exponential_smooth_min() {
  float m = min(v[0], v[1]);
  r[0] = m - log2(exp2(-v[2] * (v[0] - m)) + exp2(-v[2] * (v[1] - m))) / v[2];
}

// The planet's radius cancels before the small bumps are added.
// Inputs: 0 6000002 0  6000000 0.01 0.02 -> 1.97
void displaced_planet() { r[0] = (length(in3(0)) - v[3]) - v[4] - v[5]; }

// A point on the border of two cells must get the same cell in both results.
// Precision: exact
// Inputs: 0.45 1.05 -0.15  0.3
void repeated_domain() {
  vec3 cell = floor((in3(0) + 0.5 * v[3]) / v[3]);
  put(vec4(cell, mod(v[0] + 0.5 * v[3], v[3])));
}

// Far from the origin the ray's start cancels first, and small steps still count.
// Inputs: 1000000 1000004 1.3 -> 2.7
void sphere_tracing() {
  float start = v[0] - v[1], t = 0.0;
  for (int i = 0; i < 8; ++i) {
    float d = abs(start + t) - v[2];
    if (d < 1e-4) break;
    t += d;
  }
  r[0] = t;
}

// The edges meet where the width is tiny, so the distance is centred before it is scaled.
// Inputs: 0.50000006 1e-7 -> 1
// Inputs: 0.5 0 -> 0.5
void glyph_coverage() { r[0] = clamp((v[0] - 0.5) / max(v[1], 1e-12) + 0.5, 0.0, 1.0); }

// The floor is on the squared length, and the zero vector stays zero.
// Inputs: 0 0 0  1e25 0 0 -> 0
// Inputs: 3e15 4e15 0  1e25 0 0 -> 6e24
void safe_normalize_then_dot() {
  vec3 a = in3(0);
  r[0] = dot(a * inversesqrt(max(dot(a, a), 1e-30)), in3(3));
}

// Dividing by the largest lane keeps the squares in range.
// Inputs: 3e30 4e30 0 -> 5e30 0.6
// Inputs: 3e-30 4e-30 0 -> 5e-30 0.6
void scaled_length() {
  vec3 a = abs(in3(0));
  float most = max(a.x, max(a.y, a.z));
  put(vec2(most * length(a / most), normalize(a / most).x));
}

// Lengths are compared, and the square of the range would overflow or vanish.
// Inputs: 1e-3 0 0  1e25 -> 1 0
// Inputs: 0 0 0  1e-25 -> 1 0
void within_range() {
  float d = length(in3(0));
  put(vec2(d < v[3] ? 1.0 : 0.0, d * 0.5 >= v[3] ? 1.0 : 0.0));
}

// At the pole the sign keeps the divisor at 2.
// Inputs: 0 0 -1 -> 1 0 0
// Inputs: 1e-4 0 -1
void orthonormal_basis() {
  vec3 n = in3(0);
  float s = n.z >= 0.0 ? 1.0 : -1.0, a = -1.0 / (s + n.z);
  put(vec3(1.0 + s * n.x * n.x * a, s * n.x * n.y * a, -s * n.x));
}

// A tangent along the normal leaves exactly nothing, which the guard sees.
// Inputs: 0 1 0  0 0.37 0 -> 1 0 0
void gram_schmidt() {
  vec3 n = in3(0), t = in3(3) - n * dot(n, in3(3));
  put(dot(t, t) > 0.0 ? normalize(t) : vec3(1.0, 0.0, 0.0));
}

// On the rim 1 - x^2 - y^2 is 0 or a little below, and the bound must stay.
// Inputs: 1 0.5 -> 0
// Inputs: 1 1 -> 0
void rebuild_normal_z() {
  vec2 n = in2(0) * 2.0 - 1.0;
  r[0] = sqrt(1.0 - clamp(dot(n, n), 0.0, 1.0));
}

// The dot product of a unit vector with itself may be above 1, so the clamp must stay.
// Inputs: 2 2 1 -> 0
// Inputs: 0.1 0.2 0.7
void angle_with_itself() {
  vec3 n = normalize(in3(0));
  r[0] = step(0.01, acos(clamp(dot(n, n), -1.0, 1.0)));
}

// Kahan's angle stays accurate for vectors that are almost parallel.
// Inputs: 1 0 0  1 1e-6 0 -> 1e-6
void small_angle() {
  vec3 a = normalize(in3(0)), b = normalize(in3(3));
  r[0] = 2.0 * atan(length(a - b), length(a + b));
}

// Equal rotations take the linear branch, since the sine is 0.
// Inputs: 0.5 0.5 0.5 0.5  0.5 0.5 0.5 0.5  0.3 -> 0.5 0.5 0.5 0.5
// Inputs: 0 0 0 1  0 0.6 0 0.8  1 -> 0 0.6 0 0.8
void quaternion_slerp() {
  vec4 a = in4(0), b = in4(4);
  float c = dot(a, b), t = v[8];
  if (c < 0.0) { b = -b; c = -c; }
  if (c > 0.9995) { put(normalize(a + t * (b - a))); return; }
  float angle = acos(c);
  put((sin((1.0 - t) * angle) * a + sin(t * angle) * b) / sin(angle));
}

// For opposite vectors 1 + dot is exactly 0, and another axis is chosen.
// Inputs: 0 0 1  0 0 -1  1e-12 -> 1 0 0 0
void quaternion_between() {
  float w = 1.0 + dot(in3(0), in3(3));
  put(w < v[6] ? vec4(1.0, 0.0, 0.0, 0.0) : normalize(vec4(cross(in3(0), in3(3)), w)));
}

// For a half turn each radicand but one cancels to exactly 0.
// Inputs: 1 -1 -1 -> 1 0 0 0
void quaternion_from_diagonal() {
  float x = v[0], y = v[1], z = v[2];
  put(0.5 * sqrt(max(vec4(1.0 + x - y - z, 1.0 - x + y - z, 1.0 - x - y + z, 1.0 + x + y + z), 0.0)));
}

// The logarithm of no rotation is 0, by a guard whose square is 0.
// Inputs: 0 0 0 1 -> 0 0 0
// Inputs: 1e-10 0 0 1 -> 2e-10 0 0
void quaternion_to_rotation_vector() {
  float s = length(in3(0));
  put(s > 1e-25 ? in3(0) / s * (2.0 * atan(s, v[3])) : vec3(0.0));
}

// The pivot cancels before the rotation, and is not added back.
// Inputs: 0 0 0.6 0.8  500000.5 500000.25 0  500000 500000 0 -> -0.1 0.55 0
void quaternion_about_pivot() {
  vec3 q = in3(0), p = in3(4) - in3(7), t = 2.0 * cross(q, p);
  put(p + v[3] * t + cross(q, t));
}

// Smith's division never squares the divisor.
// Inputs: 1e25 2e25 4e25 3e25 -> 0.4 0.2
void complex_quotient() {
  float ratio = v[3] / v[2], d = v[2] + v[3] * ratio;
  put(vec2(v[0] + v[1] * ratio, v[1] - v[0] * ratio) / d);
}
