// Integers and floats of any width, with the primitives that domain.h asks for.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "eval/domain.h"
#include "ir/module.h"
#include "support/bits.h"

namespace satura {

class Word {
 public:
  Word(uint64_t value, uint32_t bits) : value_(value & low_mask(bits)), bits_(bits) {}

  uint32_t bits() const { return bits_; }
  uint64_t value() const { return value_; }
  int64_t signed_value() const { return sign_extend(value_, bits_); }
  Word of(uint64_t value) const { return {value, bits_}; }

  friend Word choose(bool condition, Word a, Word b) { return condition ? a : b; }
  friend Word operator+(Word a, Word b) { return a.of(a.value_ + b.value_); }
  friend Word operator-(Word a, Word b) { return a.of(a.value_ - b.value_); }
  friend Word operator*(Word a, Word b) { return a.of(a.value_ * b.value_); }
  friend Word operator&(Word a, Word b) { return a.of(a.value_ & b.value_); }
  friend Word operator|(Word a, Word b) { return a.of(a.value_ | b.value_); }
  friend Word operator^(Word a, Word b) { return a.of(a.value_ ^ b.value_); }
  friend Word operator-(Word a) { return a.of(-a.value_); }
  friend Word operator~(Word a) { return a.of(~a.value_); }
  friend Word operator<<(Word a, Word n) { return a.of(n.value_ < a.bits_ ? a.value_ << n.value_ : 0); }
  friend Word ushr(Word a, Word n) { return a.of(n.value_ < a.bits_ ? a.value_ >> n.value_ : 0); }
  friend Word sshr(Word a, Word n) { return a.signed_value() < 0 ? ~ushr(~a, n) : ushr(a, n); }
  friend Word udiv(Word a, Word b) { return a.of(b.value_ == 0 ? 0 : a.value_ / b.value_); }
  friend Word sdiv(Word a, Word b) {
    const int64_t divisor = b.signed_value();
    return divisor == 0 || divisor == -1 ? -a : a.of(static_cast<uint64_t>(a.signed_value() / divisor));
  }
  friend Word count_ones(Word a) { return a.of(static_cast<uint64_t>(std::popcount(a.value_))); }
  friend Word resize(Word a, uint32_t bits) { return {a.value_, bits}; }
  friend Word resize_signed(Word a, uint32_t bits) { return {static_cast<uint64_t>(a.signed_value()), bits}; }

  friend bool operator==(Word a, Word b) { return a.value_ == b.value_; }
  friend bool ult(Word a, Word b) { return a.value_ < b.value_; }
  friend bool slt(Word a, Word b) { return a.signed_value() < b.signed_value(); }

 private:
  uint64_t value_;
  uint32_t bits_;
};

struct FloatFormat {
  int fraction_bits() const { return bits == 16 ? 10 : bits == 32 ? 23 : 52; }
  double smallest_normal() const { return bits == 16 ? 0x1p-14 : bits == 32 ? 0x1p-126 : 0x1p-1022; }
  bool is_denormal(double value) const { return value != 0 && std::abs(value) < smallest_normal(); }
  // The one NaN that arithmetic gives.
  uint64_t nan() const { return low_mask(bits - 1) & ~low_mask(fraction_bits() - 1); }

  uint32_t bits = 32;
  FloatMode mode;
};

// A float, held as the double of the same value. The host must be rounding to nearest.
class Real {
 public:
  // Each rounds and flushes as the format asks.
  static Real rounded(double value, FloatFormat format);
  static Real from_unsigned(uint64_t value, FloatFormat format);
  static Real from_bits(uint64_t word, FloatFormat format) {
    return {decode_float(word, format.bits), format};
  }

  uint32_t bits() const { return format_.bits; }
  FloatFormat format() const { return format_; }
  double value() const { return value_; }
  Real of(double value) const { return {decode_float(encode_float(value, bits()), bits()), format_}; }

  friend Real choose(bool condition, Real x, Real y) { return condition ? x : y; }
  friend Real operator+(Real x, Real y);
  friend Real operator*(Real x, Real y);
  friend Real operator-(Real x, Real y) { return x + -y; }
  friend Real operator/(Real x, Real y) { return rounded(x.value_ / y.value_, x.format_); }
  friend Real operator-(Real x) { return {-x.value_, x.format_}; }
  friend Real magnitude(Real x) { return {std::abs(x.value_), x.format_}; }
  friend Real root(Real x) { return rounded(std::sqrt(x.value_), x.format_); }
  friend Real lesser(Real x, Real y) { return is_nan(y) || x < y || (x == y && has_sign(x)) ? x : y; }
  friend Real greater(Real x, Real y) { return -lesser(-x, -y); }
  friend Real integral(Real x, Rounding rounding);
  friend Real scale(Real x, Word exponent);
  friend Real elementary(Op op, Real x, Real y);

  friend bool operator==(Real x, Real y) { return x.value_ == y.value_; }
  friend bool operator<(Real x, Real y) { return x.value_ < y.value_; }
  friend bool operator<=(Real x, Real y) { return x.value_ <= y.value_; }
  friend bool is_nan(Real x) { return std::isnan(x.value_); }
  friend bool is_infinite(Real x) { return std::isinf(x.value_); }
  friend bool has_sign(Real x) { return !is_nan(x) && std::signbit(x.value_); }

  friend Word to_bits(Real x) {
    return {is_nan(x) ? x.format_.nan() : encode_float(x.value_, x.bits()), x.bits()};
  }
  // Of an integral value. It wraps to the width.
  friend Word to_integer(Real x, uint32_t bits);

 private:
  Real(double value, FloatFormat format)
      : value_(format.mode.flushes_denormals && format.is_denormal(value) ? std::copysign(0.0, value)
                                                                          : value),
        format_(format) {}

  double value_;
  FloatFormat format_;
};

}  // namespace satura
