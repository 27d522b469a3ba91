#include "analysis/float_facts.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "eval/numbers.h"

namespace satura {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// More than the error of a division or root, and than that of a sine, at any width.
constexpr double kSlack = 0x1p-6;

// The greatest float that is at most `value`. A denormal may be flushed, so it counts as zero too.
double round_down(double value, uint32_t bits) {
  if (FloatFormat{bits}.is_denormal(value)) return value > 0 ? 0 : -FloatFormat{bits}.smallest_normal();
  const uint64_t word = encode_float(value, bits);
  const double nearest = decode_float(word, bits);
  return nearest <= value ? nearest : decode_float(nearest > 0 ? word - 1 : word + 1, bits);
}

FloatFacts rounded(FloatFacts a, uint32_t bits) {
  a.low = round_down(a.low, bits);
  a.high = -round_down(-a.high, bits);
  return a;
}

// These two give a double that is at most the exact result.
double sum_below(double x, double y) {
  const double sum = x + y;
  if (std::isnan(sum)) return -kInfinity;
  const bool is_exact = std::isinf(x) || std::isinf(y) || (sum - x == y && sum - y == x);
  return is_exact ? sum : std::nextafter(sum, -kInfinity);
}

double product_below(double x, double y) {
  if (x == 0 || y == 0) return 0;
  const double product = x * y;
  if (std::isinf(x) || std::isinf(y)) return product;
  const bool is_tiny = std::abs(product) < 0x1p-900;
  if (is_tiny) return std::signbit(product) ? -0x1p-900 : 0;
  return std::fma(x, y, -product) >= 0 ? product : std::nextafter(product, -kInfinity);
}

bool holds_zero(const FloatFacts& a) { return a.low <= 0 && a.high >= 0; }
bool holds_infinity(const FloatFacts& a) { return std::isinf(a.low) || std::isinf(a.high); }
FloatFacts negated(const FloatFacts& a) { return {-a.high, -a.low, a.is_integral, a.may_be_nan}; }

FloatFacts magnitude(const FloatFacts& a) {
  return {std::max({0.0, a.low, -a.high}), std::max(-a.low, a.high), a.is_integral, a.may_be_nan};
}

FloatFacts sum(const FloatFacts& a, const FloatFacts& b) {
  const bool may_cancel =
      (a.high == kInfinity && b.low == -kInfinity) || (a.low == -kInfinity && b.high == kInfinity);
  return {sum_below(a.low, b.low), -sum_below(-a.high, -b.high), a.is_integral && b.is_integral,
          a.may_be_nan || b.may_be_nan || may_cancel};
}

FloatFacts product(const FloatFacts& a, const FloatFacts& b) {
  FloatFacts result{kInfinity, -kInfinity, a.is_integral && b.is_integral, a.may_be_nan || b.may_be_nan};
  result.may_be_nan |= (holds_zero(a) && holds_infinity(b)) || (holds_zero(b) && holds_infinity(a));
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high}) {
      result.low = std::min(result.low, product_below(x, y));
      result.high = std::max(result.high, -product_below(-x, y));
    }
  }
  return result;
}

// A device may multiply by the reciprocal, which may itself be flushed.
FloatFacts quotient(const FloatFacts& a, const FloatFacts& b, uint32_t bits) {
  if (holds_zero(b)) return {};
  const FloatFacts size = magnitude(b);
  const FloatFacts inverse =
      rounded({(1 - kSlack) / size.high, (1 + kSlack) / size.low, false, b.may_be_nan}, bits);
  return product(a, b.low > 0 ? inverse : negated(inverse));
}

// Beside a NaN, the result may be the other operand. Only `nmin` promises that it is.
FloatFacts lesser(const FloatFacts& a, const FloatFacts& b, bool drops_nan) {
  FloatFacts result = either(a, b);
  result.high = std::max(
      {std::min(a.high, b.high), a.may_be_nan ? b.high : -kInfinity, b.may_be_nan ? a.high : -kInfinity});
  if (drops_nan) result.may_be_nan = a.may_be_nan && b.may_be_nan;
  return result;
}

FloatFacts greater(const FloatFacts& a, const FloatFacts& b, bool drops_nan) {
  return negated(lesser(negated(a), negated(b), drops_nan));
}

FloatFacts whole(Op op, const FloatFacts& a) {
  return {op == Op::fceil ? std::ceil(a.low) : std::floor(a.low),
          op == Op::ffloor ? std::floor(a.high) : std::ceil(a.high), true, a.may_be_nan};
}

FloatFacts unrounded(Op op, uint32_t bits, std::span<const FloatFacts> operands, bool is_square) {
  const FloatFacts& a = operands[0];
  const FloatFacts& b = operands[operands.size() > 1 ? 1 : 0];
  const auto multiplied = [&] { return is_square ? product(magnitude(a), magnitude(a)) : product(a, b); };
  const FloatFacts not_negative{.low = 0};
  switch (op) {
    case Op::fadd: return sum(a, b);
    case Op::fsub: return sum(a, negated(b));
    case Op::fmul: return multiplied();
    case Op::ffma: return sum(rounded(multiplied(), bits), operands[2]);
    case Op::fdiv: return quotient(a, b, bits);
    case Op::fneg: return negated(a);
    case Op::fabs: return magnitude(a);
    case Op::f2f: return a;
    case Op::fsign: return {a.low < 0 || a.may_be_nan ? -1.0 : 0.0, 1, true, a.may_be_nan};
    case Op::ffloor:
    case Op::fceil:
    case Op::ftrunc:
    case Op::fround:
    case Op::fround_even: return whole(op, a);
    case Op::ffract: return {0, 1, false, a.may_be_nan || holds_infinity(a)};
    case Op::fmin:
    case Op::nmin: return lesser(a, b, op == Op::nmin);
    case Op::fmax:
    case Op::nmax: return greater(a, b, op == Op::nmax);
    case Op::fclamp:
    case Op::nclamp: return lesser(greater(a, b, op == Op::nclamp), operands[2], op == Op::nclamp);
    case Op::fsqrt: return a.low < 0 ? FloatFacts() : FloatFacts{0, std::sqrt(a.high) * (1 + kSlack)};
    case Op::frsqrt: return a.low > 0 ? not_negative : FloatFacts();
    case Op::fpow: return a.low > 0 || (a.low == 0 && b.low > 0) ? not_negative : FloatFacts();
    case Op::dot: return multiplied().low >= 0 ? not_negative : FloatFacts();
    default: return {};
  }
}

FloatFacts regardless_of_operands(Op op) {
  switch (op) {
    case Op::fstep: return {0, 1, true, false};
    case Op::fsmoothstep: return {0, 1 + kSlack};
    case Op::fexp:
    case Op::fexp2:
    case Op::fcosh:
    case Op::length:
    case Op::distance: return {.low = 0};
    case Op::fsin:
    case Op::fcos: return {-1 - kSlack, 1 + kSlack};
    case Op::unpack_unorm_2x16:
    case Op::unpack_unorm_4x8: return {0, 1, false, false};
    case Op::unpack_snorm_2x16:
    case Op::unpack_snorm_4x8: return {-1, 1, false, false};
    default: return {};
  }
}

}  // namespace

FloatFacts FloatFacts::exactly(double value) {
  return std::isnan(value) ? FloatFacts() : FloatFacts{value, value, std::floor(value) == value, false};
}

FloatFacts FloatFacts::integers_between(double low, double high, uint32_t bits) {
  // A 64-bit integer may have been rounded on its way to a double.
  const auto below = [](double n) { return std::abs(n) < 0x1p53 ? n : std::nextafter(n, -kInfinity); };
  return rounded({below(low), -below(-high), true, false}, bits);
}

bool FloatFacts::admits(double value) const {
  if (std::isnan(value)) return may_be_nan;
  return low <= value && value <= high && (!is_integral || std::floor(value) == value);
}

FloatFacts either(const FloatFacts& a, const FloatFacts& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.is_integral && b.is_integral,
          a.may_be_nan || b.may_be_nan};
}

FloatFacts at_any_precision(const FloatFacts& a) { return rounded(a, 16); }

bool reads_float_facts(Op op) { return has(op, kRanged) && info(op).result.sort == Sort::floating; }

FloatFacts float_transfer(Op op, uint32_t bits, std::span<const FloatFacts> operands, bool is_square) {
  return reads_float_facts(op) ? rounded(unrounded(op, bits, operands, is_square), bits)
                               : regardless_of_operands(op);
}

}  // namespace satura
