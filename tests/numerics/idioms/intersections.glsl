// Rays against shapes, and quadratic formulas.

// An axis-parallel ray has an infinite reciprocal. Multiplied out, the slabs are inf - inf.
// Inputs: 0.5 0.5 -5  0 0 1  0.25 0.25 1  1 1 2 -> 6 7
void ray_box_slabs() {
  vec3 origin = in3(0), inverse = 1.0 / in3(3);
  vec3 a = (in3(6) - origin) * inverse, b = (in3(9) - origin) * inverse;
  vec3 near = min(a, b), far = max(a, b);
  put(vec2(max(max(near.x, near.y), near.z), min(min(far.x, far.y), far.z)));
}

// The offset from the ray to the centre is formed first, since b^2 - c cancels for a distant sphere.
// Inputs: 0.3 0 -1e5  0 0 1  0.5 -> 0.4
void ray_distant_sphere() {
  vec3 o = in3(0), d = in3(3), closest = o - dot(o, d) * d;
  float h = v[6] * v[6] - dot(closest, closest);
  r[0] = h < 0.0 ? -1.0 : sqrt(h);
}

// A tangent ray's discriminant is exactly 0, which is a hit.
// Inputs: 1003 2000 -4  1000 2000 0  3 -> 4
void ray_tangent_to_sphere() {
  vec3 oc = in3(0) - in3(3);
  float b = oc.z, c = dot(oc, oc) - v[6] * v[6], h = b * b - c;
  r[0] = h < 0.0 ? -1.0 : -b - sqrt(h);
}

// The edges are differences of distant corners, and a parallel ray is turned away before the division.
// Inputs: 100000.25 100000.25 1  0 0 -1  100000 100000 0  100001 100000 0  100000 100001 0 -> 1 0.25 0.25
// Inputs: 0 0 1  1 0 0  0 0 0  1 0 0  0 1 0 -> -1 -1 -1
void moller_trumbore() {
  vec3 d = in3(3), a = in3(6), e1 = in3(9) - a, e2 = in3(12) - a, p = cross(d, e2);
  float det = dot(e1, p);
  if (abs(det) < 1e-8) { put(vec3(-1.0)); return; }
  vec3 s = in3(0) - a, q = cross(s, e1);
  put(vec3(dot(e2, q), dot(s, p), dot(d, q)) * (1.0 / det));
}

// The point on the plane and the origin cancel before the dot product.
// Inputs: 1000000.5 2000000 3000000  1000000 2000000 3000000  0.6 0.48 0.64  1 0 0 -> 0.5
void ray_plane() {
  vec3 n = in3(6);
  float slope = dot(n, in3(9));
  r[0] = abs(slope) > 1e-6 ? dot(in3(0) - in3(3), n) / slope : -1.0;
}

float edge_function(vec2 a, vec2 b, vec2 p) { return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x); }

// A corner lies exactly on its own edges.
// Inputs: 1900.3 1000.7  1903.1 1004.9  1903.1 1004.9 -> 0 1
void point_on_edge() {
  float e = edge_function(in2(0), in2(2), in2(4));
  put(vec2(e, e >= 0.0 ? 1.0 : 0.0));
}

// A small triangle far from the origin keeps its area only through the differences.
// Inputs: 5000 7000  5000.5 7000  5000 7000.25  5000.125 7000.125 -> 0.25 0.25 0.5
void barycentric_weights() {
  vec2 a = in2(0), b = in2(2), c = in2(4), p = in2(6);
  put(vec3(edge_function(b, c, p), edge_function(c, a, p), edge_function(a, b, p)) / edge_function(a, b, c));
}

// The small root comes from c / q, which does not cancel.
// Inputs: 1 1e5 1 -> -1e5 -1e-5
// Inputs: 0 2 -4 -> -inf 2
void stable_quadratic() {
  float a = v[0], b = v[1], c = v[2];
  float q = -0.5 * (b + (b < 0.0 ? -1.0 : 1.0) * sqrt(b * b - 4.0 * a * c));
  put(vec2(q / a, c / q));
}

// The coefficients are scaled down first, since b * b overflows.
// Inputs: 1e25 -3e25 2e25 -> 1 2
// Inputs: 1e-25 -3e-25 2e-25 -> 1 2
void scaled_quadratic() {
  vec3 k = in3(0);
  k /= max(abs(k.x), max(abs(k.y), abs(k.z)));
  float root = sqrt(k.y * k.y - 4.0 * k.x * k.z);
  put(vec2(-k.y - root, -k.y + root) / (2.0 * k.x));
}

// A double root's discriminant is exactly 0, as both products round alike.
// Inputs: 0.3 0.6 0.3 -> -1
// Inputs: 1.7 -3.4 1.7 -> 1
void double_root() {
  float a = v[0], b = v[1], d = b * b - 4.0 * a * v[2];
  r[0] = d < 0.0 ? 1e30 : (-b + sqrt(d)) / (2.0 * a);
}

// Parallel segments give a determinant of exactly 0.
// Inputs: 0.3 0.7 0.1  0.3 0.7 0.1  1 0 0 -> 0
void closest_between_lines() {
  vec3 p = in3(0), q = in3(3), w = in3(6);
  float a = dot(p, p), b = dot(p, q), c = dot(q, q), det = a * c - b * b;
  r[0] = det != 0.0 ? (b * dot(q, w) - c * dot(p, w)) / det : 0.0;
}

// The step along an axis that the ray does not move on is infinite, and must never be multiplied by 0.
// Inputs: 0.5 0.25  1 0 -> 3.5
void grid_traversal() {
  vec2 delta = abs(1.0 / in2(2)), next = (1.0 - fract(in2(0))) * delta;
  float t = 0.0;
  for (int i = 0; i < 4; ++i) {
    if (next.x < next.y) { t = next.x; next.x += delta.x; } else { t = next.y; next.y += delta.y; }
  }
  r[0] = t;
}

// The weights put the crossing exactly on an end that lies in the plane.
// Inputs: 3 0  1e8 0.125 -> 0.125
void clip_against_plane() {
  float t = v[0] / (v[0] - v[1]);
  r[0] = (1.0 - t) * v[2] + t * v[3];
}

// Kahan's order of Heron's formula, for a needle with a >= b >= c.
// Inputs: 100000 100000 0.001 -> 50
void needle_area() {
  float a = v[0], b = v[1], c = v[2];
  r[0] = 0.25 * sqrt((a + (b + c)) * (c - (a - b)) * (c + (a - b)) * (a + (b - c)));
}
