// Depth, and positions far from the origin.

// At the far plane far - d * (far - near) is near, exactly so for these planes.
// Inputs: 1 0.125 100000 -> 100000
// Inputs: 0 0.125 100000 -> 0.125
void linear_depth() { r[0] = v[1] * v[2] / (v[2] - v[0] * (v[2] - v[1])); }

// The same for depths from -1 to 1.
// Inputs: 1 0.25 65536 -> 65536
// Inputs: 0.99999237060546875 0.25 65536
void linear_depth_from_ndc() {
  float z = v[0] * 2.0 - 1.0, near = v[1], far = v[2];
  r[0] = 2.0 * near * far / (far + near - z * (far - near));
}

// With reversed depth the sky is at 0, which is infinitely far and fully fogged.
// Inputs: 0 0.1 0.01 0.8 0.3 -> 0.3
// Inputs: 1e-30 0.1 0.01 0.8 0.3 -> 0.3
void reversed_depth_fog() {
  float clear = exp2(-v[2] * (v[1] / v[0]));
  r[0] = v[3] * clear + v[4] * (1.0 - clear);
}

// w is the small difference of two entries of the matrix, and must be whole before the division.
// Inputs: 0.75 0.25 0.9999847412109375  1.5 0.8 -8 8 -> 6144 -3276.8 -8192
void unproject() {
  mat4 inverse_projection = mat4(v[3], 0, 0, 0, 0, v[4], 0, 0, 0, 0, 0, v[5], 0, 0, -1, v[6]);
  vec4 p = inverse_projection * vec4(in2(0) * 2.0 - 1.0, v[2], 1.0);
  put(p.xyz / p.w);
}

// The round trip through a logarithmic depth. 1 + w is at least 1, and the floor guards what lies behind.
// Inputs: 1e9 1e12
// Inputs: -5 1e12
void logarithmic_depth() {
  float range = log2(v[1] + 1.0), depth = log2(max(1e-6, 1.0 + v[0])) / range;
  put(vec2(depth, exp2(depth * range) - 1.0));
}

// A depth on the border of two slices must fall in the one that the light culling chose.
// Precision: exact
// Inputs: 0.2 0.4 0.8 1.6 3.2 6.4  0.1 102.4 10
void cluster_slice() {
  for (int i = 0; i < 6; ++i) r[i] = floor(log(v[i] / v[6]) / log(v[7] / v[6]) * v[8]);
}

// On a flat wall the depths are equal, so the epsilon alone sets the weight.
// Inputs: 5000 5000 5001 4000  5000 1e-5  0.2 0.4 0.9 1 -> 0.3
void bilateral_upsample() {
  vec4 w = 1.0 / (abs(in4(0) - v[4]) + v[5]);
  r[0] = dot(w, in4(6)) / dot(w, vec4(1.0));
}

// The variance is a difference with a floor, and the distance from the mean is taken before it is squared.
// Inputs: 100 10000 100.0078125 2e-5 -> 0.246806
void variance_shadow() {
  float variance = max(v[1] - v[0] * v[0], v[3]), d = v[2] - v[0];
  r[0] = d <= 0.0 ? 1.0 : variance / (variance + d * d);
}

// The exponentials of the two depths overflow on their own.
// Inputs: 0.95 0.96 300 -> 0.049787
void exponential_shadow() { r[0] = clamp(exp(v[2] * (v[0] - v[1])), 0.0, 1.0); }

// The high parts cancel, then the low parts, and only then are they added.
// Inputs: 6356992 0 0  0.123 1 2  6356992 0 0  0.023 0.5 0.5 -> 0.1 0.5 1.5
void relative_to_eye() {
  vec3 high = in3(0) - in3(6), low = in3(3) - in3(9);
  put(high + low);
}

// The eye is subtracted before the rotation.
// Inputs: 4000000.5 3000000.25 10  4000000 3000000 8  0.6 0.8 -> 0.1 0.55 2
void rotate_about_eye() {
  mat3 view = mat3(v[6], v[7], 0.0, -v[7], v[6], 0.0, 0.0, 0.0, 1.0);
  put(view * (in3(0) - in3(3)));
}

// The two translations cancel in the product of the matrices, before a small vertex meets them.
// Inputs: 8000000 -8000000  0.123 0.456 0.789 -> 0.123 0.456 0.789
void model_view_first() {
  mat4 model = mat4(1.0), view = mat4(1.0);
  model[3].xyz = vec3(v[0]);
  view[3].xyz = vec3(v[1]);
  mat4 model_view = view * model;
  put((model_view * vec4(in3(2), 1.0)).xyz);
}

// The angles are subtracted in degrees, where the difference is exact.
// Inputs: 48.858 2.2945 48.85801 2.29451
void haversine() {
  vec2 s = sin(radians(in2(2) - in2(0)) * 0.5);
  float h = s.x * s.x + cos(radians(v[0])) * cos(radians(v[2])) * s.y * s.y;
  r[0] = 2.0 * 6371000.0 * asin(sqrt(h));
}

// At a deep zoom the tile's corner cancels before the scale of millions applies.
// Inputs: 0.7000001 0.3000001 0.7 0.3 20 300
void map_tile_pixel() { put((in2(0) - in2(2)) * exp2(v[4]) * v[5] + 0.5); }

// Times are large and their difference is small.
// Inputs: 86400.5 86400.25 0.3 3 9.81 -> 0.4434375 0.8333333
void particle_age() {
  float age = v[0] - v[1];
  put(vec2(v[3] * age - 0.5 * v[4] * age * age, age / v[2]));
}

// The velocity is the difference of two positions, taken before the small acceleration is added.
// Inputs: 100000.5 100000.25 -9.81 0.01 0.99 -> 0.246519
void verlet_displacement() { r[0] = (v[0] - v[1]) * v[4] + v[2] * v[3] * v[3]; }

// A still point has no motion at all, though each frame's position is divided on its own.
// Inputs: 3.3 -1.7 7.1  3.3 -1.7 7.1  3840 2160 -> 0 0
void motion_vector() {
  vec2 now = in2(0) / v[2] * 0.5 + 0.5, before = in2(3) / v[5] * 0.5 + 0.5;
  put((now - before) * in2(6));
}

// On a high plateau the heights cancel before the slope is scaled.
// Inputs: 8000.125 8000 8000 8000.25 0.1
void terrain_normal() {
  float span = 2.0 * v[4];
  put(normalize(vec3((v[0] - v[1]) / span, 1.0, (v[2] - v[3]) / span)));
}

// A camera that has not moved reprojects exactly, since the matrices meet before the far point does.
// Inputs: 1 0 0 1 -4000000 -3000000  1 0 0 1 4000000 3000000  0.123 0.456 1 -> 0.123 0.456 1
void reproject() {
  mat3 to_view = mat3(vec3(in2(0), 0.0), vec3(in2(2), 0.0), vec3(in2(4), v[14]));
  mat3 to_world = mat3(vec3(in2(6), 0.0), vec3(in2(8), 0.0), vec3(in2(10), v[14]));
  put(to_view * to_world * in3(12));
}

// The plane's distance cancels before the bias is added, and the bias is no lane of the dot product.
// Inputs: 3000000 4000000 0  0.5 0.5 0  -3500000 0.01 -> 0.01 0.02
void biased_clip_distance() {
  float d = dot(vec4(in3(0), 1.0), in4(3));
  put(vec2(d + v[7], d + 2.0 * v[7]));
}

// The corners of a sprite share its offset from the eye, formed before their small extents are added.
// Inputs: 500000 16 8000000  0.3 0.2 -> -0.3 0.3 -0.2 0.2
void sprite_corners() {
  float centre = v[0] * v[1] - v[2];
  put(vec4(centre - v[3], centre + v[3], centre - v[4], centre + v[4]));
}

// The receiver's own depth cancels before the bias decides.
// Inputs: 5000 5000 5000 5000  5000 1e-4 -> 1
void percentage_closer() {
  float lit = 0.0;
  for (int i = 0; i < 4; ++i) lit += v[i] - v[4] + v[5] > 0.0 ? 0.25 : 0.0;
  r[0] = lit;
}

// The radius is subtracted from each length before the two heights are compared or blended.
// Inputs: 6371000.5 6371001 6371000 0.3 -> 0.65
void blend_altitudes() { r[0] = (v[0] - v[2]) * (1.0 - v[3]) + (v[1] - v[2]) * v[3]; }
