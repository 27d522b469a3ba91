// A double has over twice the precision of the narrower floats, so rounding to nearest twice does no harm.
// Rounding to zero twice never does; the double's own rounding is undone from the sign of its error.
#include "eval/numbers.h"

#include <algorithm>

#include "eval/elementary.h"

namespace satura {
namespace {

double step_to_zero(double value) { return std::bit_cast<double>(std::bit_cast<uint64_t>(value) - 1); }

}  // namespace

Real Real::rounded(double value, FloatFormat format) {
  const uint64_t word = encode_float(value, format.bits);
  const double nearest = decode_float(word, format.bits);
  const bool overshot = format.mode.rounds_to_zero && std::abs(nearest) > std::abs(value);
  return {overshot ? decode_float(word - 1, format.bits) : nearest, format};
}

Real Real::from_unsigned(uint64_t value, FloatFormat format) {
  const int excess = static_cast<int>(std::bit_width(value)) - 53;
  if (excess > 0 && (format.bits < 64 || format.mode.rounds_to_zero)) {
    // Cut it to fit a double. For a narrower float, the last bit remembers that more followed.
    const bool is_inexact = format.bits < 64 && (value & low_mask(excess)) != 0;
    value = (value >> excess | (is_inexact ? 1 : 0)) << excess;
  }
  return rounded(static_cast<double>(value), format);
}

Real operator+(Real x, Real y) {
  double sum = x.value_ + y.value_;
  if (x.format_.mode.rounds_to_zero && std::isfinite(x.value_) && std::isfinite(y.value_)) {
    if (magnitude(x) < magnitude(y)) std::swap(x, y);
    const double error = y.value_ - (sum - x.value_);
    if (error != 0 && (error < 0) != (sum < 0)) sum = step_to_zero(sum);
  }
  return Real::rounded(sum, x.format_);
}

Real operator*(Real x, Real y) {
  double product = x.value_ * y.value_;
  if (x.format_.mode.rounds_to_zero && std::isfinite(x.value_) && std::isfinite(y.value_)) {
    // An error too small for a double still keeps its sign.
    const double error = std::fma(std::abs(x.value_), std::abs(y.value_), -std::abs(product));
    if (std::signbit(error)) product = step_to_zero(product);
  }
  return Real::rounded(product, x.format_);
}

Real integral(Real x, Rounding rounding) {
  switch (rounding) {
    case Rounding::down: return {std::floor(x.value_), x.format_};
    case Rounding::up: return {std::ceil(x.value_), x.format_};
    case Rounding::to_zero: return {std::trunc(x.value_), x.format_};
    default: return {std::nearbyint(x.value_), x.format_};
  }
}

Real scale(Real x, Word exponent) {
  const auto steps = static_cast<int>(std::clamp<int64_t>(exponent.signed_value(), -4096, 4096));
  double scaled = std::ldexp(x.value_, steps);
  if (x.format_.mode.rounds_to_zero && std::abs(std::ldexp(scaled, -steps)) > std::abs(x.value_)) {
    scaled = step_to_zero(scaled);
  }
  return Real::rounded(scaled, x.format_);
}

Real elementary(Op op, Real x, Real y) {
  return Real::rounded(elementary(op, x.value_, y.value_), x.format_);
}

Word to_integer(Real x, uint32_t bits) {
  const double size = std::abs(x.value_);
  const Word word(size < 0x1p64 ? static_cast<uint64_t>(size) : 0, bits);
  return x.value_ < 0 ? -word : word;
}

}  // namespace satura
