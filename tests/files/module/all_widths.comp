// Arithmetic, constants and conversions at 8, 16, 32 and 64 bits.
// run: none simplify saturate
// check: OpCapability Float16
// check: OpCapability Int8
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data {
  f64vec2 doubles;
  i64vec2 longs;
  f16vec2 halves;
  i16vec2 shorts;
  i8vec2 bytes;
  u8vec2 unsigned_bytes;
};

void main() {
  bytes = bytes * int8_t(-3) + i8vec2(shorts >> 2);
  unsigned_bytes = max(unsigned_bytes, uint8_t(200)) / uint8_t(7);
  shorts = min(shorts, int16_t(-300)) - i16vec2(bytes);
  longs = (longs << 33) + i64vec2(unpack32(longs.x)) * -0x123456789l;
  halves = max(halves, -0.1hf);
  doubles = max(doubles, f64vec2(halves)) + 1e100lf;
}
