// Constants whose folding would show the host: the sign and payload of a NaN, a fused multiply-add, conversions
// out of range, the maths library, and 64 bits where `long` or `size_t` has 32. Variables keep glslang from folding.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { double d[16]; uint64_t l[8]; float f[32]; uint u[16]; };

#define INVALID(out, T, at) { \
  T zero = T(0), one = T(1), huge = one / zero, nan = zero / zero; \
  out[at] = nan; out[at + 1] = huge - huge; out[at + 2] = huge * zero; out[at + 3] = sqrt(-one); \
  out[at + 4] = -nan + nan; out[at + 5] = nan * -nan; out[at + 6] = fma(huge, zero, -nan); out[at + 7] = mod(one, zero); \
  out[at + 8] = min(zero, -zero); out[at + 9] = max(-zero, zero); out[at + 10] = fract(huge); out[at + 11] = floor(-nan); }

void main() {
  INVALID(d, double, 0)
  INVALID(f, float, 0)
  double near = 1.0000000074505806lf, zero = 0;
  float x = 0.7, large = 3e19, payload = uintBitsToFloat(0xff812345u);
  uint64_t wide = 0x123456789abcdef0ul;
  d[12] = near * near - 1.0000000149011612lf;
  d[13] = double(payload);
  d[14] = fma(near, near, -1.0000000149011612lf);
  d[15] = double(wide);
  f[12] = sin(x); f[13] = cos(1000 * x); f[14] = exp(x); f[15] = log(x); f[16] = pow(x, 2.4); f[17] = atan(x, -2);
  f[18] = tanh(x); f[19] = asin(x); f[20] = inversesqrt(x); f[21] = log(-x); f[22] = payload + x; f[23] = float(wide);
  u[0] = uint(large); u[1] = uint(-x - 5); u[2] = int(large); u[3] = int(zero / zero);
  u[4] = packHalf2x16(vec2(payload, large)); u[5] = packSnorm4x8(vec4(-x, payload, large, x));
  u[6] = uint(doubleBitsToUint64(zero / zero) >> 32);
  u[7] = uint(int8_t(wide));
  l[0] = wide * wide; l[1] = wide / 1000003; l[2] = wide >> 35; l[3] = uint64_t(large); l[4] = int64_t(-large);
}
