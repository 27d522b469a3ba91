// Participating media, and physical constants of extreme size.

// The forward peak: 1 + g^2 - 2g is (1 - g)^2, and is exact for this g.
// Inputs: 1 0.9990234375 -> 166804.6
void henyey_greenstein() {
  float g = v[1], d = 1.0 + g * g - 2.0 * g * v[0];
  r[0] = (1.0 - g * g) / (4.0 * PI * d * sqrt(d));
}

// The same peak, through pow.
// Inputs: 1 0.998046875
void cornette_shanks() {
  float c = v[0], g = v[1], g2 = g * g;
  r[0] = 3.0 / (8.0 * PI) * ((1.0 - g2) * (1.0 + c * c)) / ((2.0 + g2) * pow(1.0 + g2 - 2.0 * g * c, 1.5));
}

// The density of 2.5e25 and the fourth power of a wavelength balance each other.
// Inputs: 680e-9 550e-9 450e-9 1.000244140625
void rayleigh_coefficient() {
  const float density = 2.545e25;
  vec3 l2 = in3(0) * in3(0);
  float k = (v[3] - 1.0) * (v[3] + 1.0);
  put(8.0 * PI * PI * PI * k * k / (3.0 * density * (l2 * l2)) * 1e6);
}

// h * c * c is in range only when taken in this order, and so is the fifth power.
// Inputs: 550e-9 5778 -> 2.585765e13
// Inputs: 380e-9 1000
void planck_law() {
  const float h = 6.62607e-34, c = 2.99792458e8, k = 1.380649e-23;
  float l = v[0];
  r[0] = 2.0 * h * c * c / pow(l, 5.0) / (exp(h * c / (l * k * v[1])) - 1.0);
}

// The product of the two masses overflows, so the constant and the distance come first.
// Inputs: 1.989e30 5.972e24 1.496e11 -> 3.54224e22
void newton_gravity() { r[0] = 6.674e-11 * v[0] / (v[2] * v[2]) * v[1]; }

// The softening keeps a body's pull on itself at 0, and the mass meets the inverse cube in steps.
// Inputs: 1 2 3  1 2 3  1e20 1e-9 -> 0 0 0
// Inputs: 1.5e16 0 0  0 0 0  2e30 1e-9
void softened_gravity() {
  vec3 d = in3(0) - in3(3);
  float inverse = inversesqrt(dot(d, d) + v[7]);
  put(d * inverse * (v[6] * inverse) * inverse);
}

// Each charge meets something large before it meets the other.
// Inputs: 1.602e-19 1.602e-19 5.29e-11 -> 8.24287e-8
void coulomb_force() { r[0] = 8.988e9 * (v[0] / v[2]) * (v[1] / v[2]); }

// The twelfth powers of the lengths underflow, but not that of their ratio.
// Inputs: 3.4e-10 3e-10 1.65e-21
void lennard_jones() {
  float s = v[0] / v[1], s2 = s * s, s6 = s2 * s2 * s2;
  r[0] = 4.0 * v[2] * (s6 * s6 - s6);
}

// m / kT is modest, though both are tiny.
// Inputs: 4.65e-26 300 500
void maxwell_boltzmann() {
  float a = v[0] / (2.0 * 1.380649e-23 * v[1]), s2 = v[2] * v[2];
  r[0] = 4.0 * PI * pow(a / PI, 1.5) * s2 * exp(-a * s2);
}

// The planet's radius is subtracted before the height is scaled.
// Inputs: 6371002 6371000 1.2 -> 0.1888756 0.99975
void density_at_altitude() {
  float height = v[0] - v[1];
  put(exp(-height / vec2(v[2], 8000.0)));
}

// (r - R)(r + R) does not cancel as r^2 - R^2 does.
// Inputs: 6371001 6371000 -> 3569.594
void distance_to_horizon() { r[0] = sqrt(max((v[0] - v[1]) * (v[0] + v[1]), 0.0)); }

// In empty space the step adds 0 / epsilon, which is 0.
// Inputs: 0 0 0 0  10 5 -> 0 1
// Inputs: 0.5 0 1e4 0.1  10 5
void integrate_scattering() {
  float light = 0.0, transmittance = 1.0;
  for (int i = 0; i < 4; ++i) {
    float sigma = max(v[i], 1e-9), through = exp(-sigma * v[4]), source = v[5] * v[i];
    light += transmittance * (source - source * through) / sigma;
    transmittance *= through;
  }
  put(vec2(light, transmittance));
}

// The branch takes over where the ray is level and the quotient is 0 / 0.
// Inputs: 0 100 0.02 0.5 2
// Inputs: 0.25 100 0.02 0.5 2
void height_fog() {
  float falloff = v[3] * v[0] * v[1];
  float integral = abs(falloff) > 1e-4 ? (1.0 - exp(-falloff)) / falloff : 1.0;
  r[0] = exp(-v[2] * exp(-v[3] * v[4]) * v[1] * integral);
}

// 1 - u is exact and above 0 for the largest u, and no density means an infinite flight.
// Inputs: 0.99999994 2 -> 8.317766
// Inputs: 0.5 0 -> inf
void free_flight_distance() { r[0] = -log(1.0 - v[0]) / v[1]; }

// 1 - beta is exact close to the speed of light.
// Inputs: 0.99999994 -> 2896.309
void lorentz_factor() { r[0] = inversesqrt((1.0 - v[0]) * (1.0 + v[0])); }

// h^9 underflows for a small radius, so the kernel works with the ratio. It is exactly 0 at the edge.
// Inputs: 0.5e-5 1e-5 -> 6.60944e14
// Inputs: 0.1 0.1 -> 0
void sph_poly6() {
  float h = v[1], q = v[0] / h, w = max(1.0 - q * q, 0.0);
  r[0] = 315.0 / (64.0 * PI) * w * w * w / (h * h * h);
}

// The logarithm of a ratio near 1 keeps digits that a difference of logarithms loses.
// Inputs: 1048577 -> 9.536739e-7 1.375860e-6
void optical_depth_from_ratio() { put(vec2(log(v[0] * (1.0 / 1048576.0)), -log2(1048576.0 / v[0]))); }

// The thin layer's exponent is tiny, and would be absorbed beside the logarithm of the sun's radiance.
// Inputs: 0 -> 0
void absorbed_sunlight() { r[0] = 1.6e9 - exp2(-v[0]) * 1.6e9; }

// Each length is scaled to a sane unit before they are multiplied.
// Inputs: 9.46e15 3.1e16 2e17 -> 58652
void volume_of_nebula() { r[0] = (v[0] * 1e-15) * (v[1] * 1e-15) * (v[2] * 1e-15); }

// The wavelengths are in nanometres, and the tiny constant meets the large density first.
// Inputs: 680 550 440  2.5e25 1e-30
void scattering_cross_section() {
  vec3 l = in3(0) * 1e-9;
  put(v[3] * v[4] * 1e-26 / (l * l) / (l * l));
}
