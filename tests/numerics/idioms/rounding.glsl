// Roundings, and numbers packed into floats.

// Adding and subtracting 1.5 * 2^23 rounds, whether it is a constant or is loaded.
// Precision: exact
// Inputs: 2.75 -0.4 12582912 -> 3 0 3 0
void magic_round() { put(vec4((in2(0) + 12582912.0) - 12582912.0, (in2(0) + v[2]) - v[2])); }

// The sum's low bits are the integer.
// Precision: exact
// Inputs: 0.3 0.2 -> 128
// Inputs: 0.1 0.6
void magic_to_integer() { r[0] = float(floatBitsToUint((v[0] + v[1]) * 255.0 + 8388608.0) & 0xffu); }

// Each byte is the fraction of a product, less the part that the next byte holds.
// Precision: exact
// Inputs: 0.7312345
// Inputs: 0.99999994
void pack_depth() {
  vec4 bytes = fract(v[0] * vec4(1.0, 255.0, 65025.0, 16581375.0));
  put(floor((bytes - bytes.yzww * vec4(1.0 / 255.0, 1.0 / 255.0, 1.0 / 255.0, 0.0)) * 255.0 + 0.5));
}

// Three bytes in one float. The remainders are exact only in this order.
// Precision: exact
// Inputs: 16711935 -> 255 0 255
void unpack_colour() {
  float blue = floor(v[0] / 65536.0), green = floor((v[0] - blue * 65536.0) / 256.0);
  put(vec3(v[0] - blue * 65536.0 - green * 256.0, green, blue));
}

// At the start of a row the quotient is whole, which a reciprocal can miss.
// Precision: exact
// Inputs: 41 82 41 -> 1 2 0 0
// Inputs: 47 94 47 -> 1 2 0 0
void atlas_cell() {
  vec2 row = floor(in2(0) / v[2]);
  put(vec4(row, in2(0) - row * v[2]));
}

// A coordinate that is snapped twice must not move.
// Precision: exact
// Inputs: 0.025 0.55 41
// Inputs: 0.31 0.77 110
void snap_to_texels() {
  vec2 snapped = floor(in2(0) * v[2]) / v[2];
  put(floor(snapped * v[2]));
}

// These values lie on the borders between levels.
// Precision: exact
// Inputs: 0.35 0.45 0.15 0.25  0.1 3
void quantize() { put(clamp(roundEven(in4(0) / v[4]) + v[5], -128.0, 127.0)); }

// The threshold from the matrix is added after the scale.
// Precision: exact
// Inputs: 0.3 0.7 0.9  5 7.5
void ordered_dither() { put(floor(in3(0) * v[3] + (v[4] + 0.5) / 16.0)); }

// The shared exponent comes from a logarithm at an exact power of two.
// Precision: exact
// Inputs: 8 4 0.5  0.25
// Inputs: 10 4 0.5  0.8
void encode_rgbe() {
  vec3 c = in3(0) * v[3];
  float e = ceil(log2(max(max(c.r, c.g), max(c.b, 1e-32))));
  put(vec4(floor(c / exp2(e) * 255.0), e + 128.0));
}

// The fraction of a tiny negative number rounds to 1, and the index must still be bounded.
// Precision: exact
// Inputs: -1e-9 16 -> 15
void wrapped_index() { r[0] = min(floor((v[0] - floor(v[0])) * v[1]), v[1] - 1.0); }

// Time is wrapped before the phase is added, so that the phase keeps its digits.
// Inputs: 1000000.25 0.001 -> 0.251
void wrapped_time() { r[0] = (v[0] - floor(v[0])) + v[1]; }

// Rounding to 16 bits shows a change in the last bit of a tie.
// Precision: exact
// Inputs: 0.333496094 3 0.1 10
void round_through_half() {
  put(unpackHalf2x16(packHalf2x16(vec2(v[0] * v[1] * v[2] * v[3], v[0] / v[1] * v[1]))));
}

// The estimate is read from the bits of the sum.
// Inputs: 3 4 1e-3
void fast_inverse_root() {
  float x = v[0] * v[0] + v[1] * v[1] + v[2], y = intBitsToFloat(0x5f3759df - (floatBitsToInt(x) >> 1));
  r[0] = y * (1.5 - 0.5 * x * y * y);
}
