// Numbers of 8 to 64 bits, kept zero-extended in a 64-bit word.
#pragma once

#include <cstdint>

namespace satura {

constexpr uint64_t low_mask(uint32_t bits) { return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; }

constexpr int64_t sign_extend(uint64_t word, uint32_t bits) {
  return static_cast<int64_t>(word << (64 - bits)) >> (64 - bits);
}

// C++23 calls it std::byteswap.
constexpr uint32_t byte_swap(uint32_t word) {
  return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}

// IEEE floats of 16, 32 or 64 bits. Decoding is exact, and encoding rounds to nearest even.
double decode_float(uint64_t word, uint32_t bits);
uint64_t encode_float(double value, uint32_t bits);

}  // namespace satura
