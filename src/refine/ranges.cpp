#include "refine/ranges.h"

#include <algorithm>

#include "ir/ops.h"
#include "refine/term.h"

namespace satura::refine {
namespace {

double rounded_up(double value) {
  constexpr double kLargest = 0x1p14, kSmallest = 0x1p-14;
  if (value > kLargest) return INFINITY;
  if (std::abs(value) < kSmallest) return value > 0 ? kSmallest : 0;
  int exponent = 0;
  const double digits = std::frexp(std::max(value, -kLargest), &exponent);
  return std::ldexp(std::ceil(std::ldexp(digits, 11)), exponent - 11);
}

Range between(double low, double high, bool is_whole = false) {
  return {-rounded_up(-low), rounded_up(high), is_whole};
}

Range magnitude_of(const Range& a) {
  return {std::max({a.low, -a.high, 0.0}), std::max(-a.low, a.high), a.is_whole};
}

Range product_of(const Range& a, const Range& b) {
  // No real is infinite.
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [low, high] =
      std::minmax({times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
  return between(low, high, a.is_whole && b.is_whole);
}

}  // namespace

Range Range::of(double value) {
  return std::isnan(value) ? Range() : between(value, value, value == std::floor(value));
}

Range range_of(Kind kind, uint64_t payload, std::span<const Range> operands, bool is_square) {
  if (kind == Kind::from_unsigned || kind == Kind::from_signed)
    return {kind == Kind::from_signed ? -INFINITY : 0, INFINITY, true};
  if (operands.empty()) return {};
  const Range &a = operands.front(), &b = operands.back();
  switch (kind) {
    case Kind::choice:
    case Kind::pick: {
      Range all = a;
      for (const Range& one : operands)
        all = {std::min(all.low, one.low), std::max(all.high, one.high), all.is_whole && one.is_whole};
      return all;
    }
    case Kind::add: return between(a.low + b.low, a.high + b.high, a.is_whole && b.is_whole);
    case Kind::multiply: return is_square ? product_of(magnitude_of(a), magnitude_of(a)) : product_of(a, b);
    case Kind::magnitude: return magnitude_of(a);
    case Kind::lesser: return {std::min(a.low, b.low), std::min(a.high, b.high), a.is_whole && b.is_whole};
    case Kind::greater: return {std::max(a.low, b.low), std::max(a.high, b.high), a.is_whole && b.is_whole};
    case Kind::floor: return between(std::floor(a.low), std::floor(a.high), true);
    case Kind::truncate: return between(std::trunc(a.low), std::trunc(a.high), true);
    case Kind::reciprocal:
      return a.low > 0 ? between(1 / a.high, 1 / a.low) : a.low == 0 ? Range{0} : Range();
    case Kind::root: return a.low >= 0 ? between(std::sqrt(a.low), std::sqrt(a.high)) : Range{0};
    case Kind::exp2: return {a.low >= 0 ? 1.0 : 0.0, a.high <= 0 ? 1 : INFINITY};
    case Kind::function: break;
    default: return {};
  }
  const auto op = static_cast<Op>(payload);
  if (has(op, kRounds)) return between(std::floor(a.low), std::ceil(a.high), true);
  return op == Op::f2f                                         ? Range{a.low, a.high}
         : op == Op::fsin || op == Op::fcos || op == Op::ftanh ? Range{-1, 1}
                                                               : Range();
}

}  // namespace satura::refine
