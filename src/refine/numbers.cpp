#include "refine/numbers.h"

#include <algorithm>
#include <cmath>

#include "eval/elementary.h"
#include "eval/numbers.h"

namespace satura::refine {

uint64_t compute_integer(Kind kind, uint32_t bits, uint32_t operand_bits, uint64_t a, uint64_t b) {
  const Word x(a, operand_bits), y(b, operand_bits);
  switch (kind) {
    case Kind::add: return (x + y).value();
    case Kind::multiply: return (x * y).value();
    case Kind::bit_and: return a & b;
    case Kind::bit_or: return a | b;
    case Kind::bit_xor: return a ^ b;
    case Kind::shift_left: return (x << y).value();
    case Kind::shift_right: return ushr(x, y).value();
    case Kind::shift_right_signed: return sshr(x, y).value();
    case Kind::divide: return udiv(x, y).value();
    case Kind::divide_signed: return sdiv(x, y).value();
    case Kind::count_ones: return count_ones(x).value();
    case Kind::resize: return resize(x, bits).value();
    case Kind::resize_signed: return resize_signed(x, bits).value();
    case Kind::equal: return a == b ? 1 : 0;
    case Kind::below: return a < b ? 1 : 0;
    case Kind::below_signed: return slt(x, y) ? 1 : 0;
    default: fail<InternalError>("a term is not computed from integers");
  }
}

double compute_real(Kind kind, uint64_t payload, double x, double y) {
  switch (kind) {
    case Kind::add: return x + y;
    case Kind::multiply: return x * y;
    case Kind::reciprocal: return 1 / x;
    case Kind::root: return std::sqrt(x);
    case Kind::magnitude: return std::abs(x);
    case Kind::lesser: return std::min(x, y);
    case Kind::greater: return std::max(x, y);
    case Kind::floor: return std::floor(x);
    case Kind::truncate: return std::trunc(x);
    case Kind::exp2: return elementary(Op::fexp2, x, 0);
    case Kind::log2: return x > 0 ? elementary(Op::flog2, x, 0) : NAN;
    case Kind::function: break;
    default: fail<InternalError>("a term is not computed from reals");
  }
  const auto op = static_cast<Op>(payload);
  return op == Op::f2f ? x : has(op, kRounds) ? std::nearbyint(x) : elementary(op, x, y);
}

double rounding_of(double value, uint32_t bits) {
  return std::ldexp(std::abs(value), 2 - FloatFormat{bits}.fraction_bits());
}

bool is_representable(double value, uint32_t bits) {
  // A double has been rounded already, unless it is short.
  const uint32_t width = std::min(bits, 32U);
  return decode_float(encode_float(value, width), width) == value;
}

}  // namespace satura::refine
