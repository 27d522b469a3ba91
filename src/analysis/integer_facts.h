// Known bits and ranges of integers, and how each op carries them from its operands to its result.
//
// Like the meaning of an op, this is written over a domain of integers, so the solver checks the very code
// that the optimizer runs. Nothing is inferred from undefined behaviour: real shaders divide by zero, and
// shift too far, and carry on.
#pragma once

#include <cstdint>
#include <span>

#include "ir/ops.h"

namespace satura {

template <class Int>
struct IntegerFacts {
  static IntegerFacts exactly(const Int& a) { return {~a, a, a, a, a, a}; }
  // Of the width of `like`.
  static IntegerFacts anything(const Int& like) {
    const Int zero = like.of(0), sign = like.of(uint64_t{1} << (like.bits() - 1));
    return {zero, zero, zero, ~zero, sign, ~sign};
  }

  auto admits(const Int& a) const {
    return (a & zeros) == a.of(0) && (a & ones) == ones && !ult(a, low) && !ult(high, a) &&
           !slt(a, signed_low) && !slt(signed_high, a);
  }
  bool operator==(const IntegerFacts&) const = default;

  Int zeros, ones;  // Masks of the bits that are known.
  Int low, high;    // Unsigned, and inclusive.
  Int signed_low, signed_high;
};

template <class Int>
class IntegerTransfer {
 public:
  using Facts = IntegerFacts<Int>;

  static bool covers(Op op) { return has(op, kRanged) && info(op).result.sort == Sort::integer; }

  // `op` is one that it covers, and `bits` is the width of the result.
  static Facts apply(Op op, uint32_t bits, std::span<const Facts> operands) {
    return tightened(loose_result(op, bits, operands));
  }

  static Facts either(const Facts& a, const Facts& b) {
    return {a.zeros & b.zeros,
            a.ones & b.ones,
            umin(a.low, b.low),
            umax(a.high, b.high),
            smin(a.signed_low, b.signed_low),
            smax(a.signed_high, b.signed_high)};
  }

  static Facts both(const Facts& a, const Facts& b) {
    return tightened({a.zeros | b.zeros, a.ones | b.ones, umax(a.low, b.low), umin(a.high, b.high),
                      smax(a.signed_low, b.signed_low), smin(a.signed_high, b.signed_high)});
  }

  // Lets the bits and the two ranges learn from each other.
  static Facts tightened(Facts a) {
    const Int sign = sign_bit(a.low);
    a.low = umax(a.low, a.ones);
    a.high = umin(a.high, ~a.zeros);
    a.signed_low = smax(a.signed_low, a.ones | (sign & ~a.zeros));
    a.signed_high = smin(a.signed_high, ~a.zeros & ~(sign & ~a.ones));
    const auto signed_is_unsigned = !is_negative(a.signed_low ^ a.signed_high);
    a.low = choose(signed_is_unsigned, umax(a.low, a.signed_low), a.low);
    a.high = choose(signed_is_unsigned, umin(a.high, a.signed_high), a.high);
    const auto unsigned_is_signed = !is_negative(a.low ^ a.high);
    a.signed_low = choose(unsigned_is_signed, smax(a.signed_low, a.low), a.signed_low);
    a.signed_high = choose(unsigned_is_signed, smin(a.signed_high, a.high), a.signed_high);

    Int varying = a.low ^ a.high;
    for (uint32_t step = 1; step < sign.bits(); step *= 2) varying = varying | ushr(varying, sign.of(step));
    a.zeros = a.zeros | (~a.low & ~varying);
    a.ones = a.ones | (a.low & ~varying);
    return a;
  }

  // Before tightening, so that a solver can check the two steps apart.
  static Facts loose_result(Op op, uint32_t bits, std::span<const Facts> operands) {
    const Facts& a = operands.front();
    const Facts& b = operands[operands.size() > 1 ? 1 : 0];
    const Int zero = resize(a.low.of(0), bits), one = zero.of(1);
    switch (op) {
      case Op::iadd: return sum(a, b);
      case Op::isub: return complement(sum(complement(a), b));
      case Op::ineg: return sum(complement(a), Facts::exactly(one));
      case Op::imul: return product(a, b);
      case Op::udiv:
      case Op::umod: return division(op == Op::udiv, a, b, !(b.low == zero));
      // Drivers disagree on the remainder of a negative number.
      case Op::sdiv:
      case Op::srem:
      case Op::smod:
        return division(op == Op::sdiv, a, b,
                        !is_negative(a.signed_low) && slt(zero, b.signed_low) && !(b.low == zero));
      case Op::iabs: return between(zero, umax(absolute(a.signed_low), absolute(a.signed_high)));
      case Op::isign: return signed_between(choose(is_negative(a.signed_low), ~zero, zero), one);
      case Op::umin:
      case Op::umax:
      case Op::smin:
      case Op::smax: return extreme(op, a, b);
      case Op::uclamp: return extreme(Op::umin, extreme(Op::umax, a, b), operands[2]);
      case Op::sclamp: return extreme(Op::smin, extreme(Op::smax, a, b), operands[2]);
      case Op::iand:
        return with_bits(between(zero, umin(a.high, b.high)), a.zeros | b.zeros, a.ones & b.ones);
      case Op::ior: return with_bits(between(umax(a.low, b.low), ~zero), a.zeros & b.zeros, a.ones | b.ones);
      case Op::ixor:
        return with_bits(Facts::anything(zero), (a.zeros & b.zeros) | (a.ones & b.ones),
                         (a.zeros & b.ones) | (a.ones & b.zeros));
      case Op::inot: return complement(a);
      case Op::ishl:
      case Op::ushr:
      case Op::sshr: return shifted(op, a, b);
      case Op::bit_count: return between(zero, resize(count_ones(~a.zeros), bits));
      case Op::find_lsb:
      case Op::ufind_msb: return signed_between(choose(a.low == zero, ~zero, zero), zero.of(bits - 1));
      case Op::sfind_msb: return signed_between(~zero, zero.of(bits - 2));
      case Op::ubit_extract: {
        const Int& count = operands[2].high;
        return between(zero, choose(ult(count, count.of(bits)), (one << resize(count, bits)) - one, ~zero));
      }
      default: return resized(op == Op::s2s, a, bits);
    }
  }

 private:
  static Facts complement(const Facts& a) {
    return {a.ones, a.zeros, ~a.high, ~a.low, ~a.signed_high, ~a.signed_low};
  }

  // A carry is known where the least and the greatest sum agree on it. A range survives if all of it
  // wraps or none does.
  static Facts sum(const Facts& a, const Facts& b) {
    const Int least = a.ones + b.ones, greatest = ~a.zeros + ~b.zeros;
    const Int known_carries = ~(greatest ^ a.zeros ^ b.zeros) | (least ^ a.ones ^ b.ones);
    const Int known = (a.zeros | a.ones) & (b.zeros | b.ones) & known_carries;
    const Int low = a.low + b.low, high = a.high + b.high;
    const Int signed_low = a.signed_low + b.signed_low, signed_high = a.signed_high + b.signed_high;
    const auto holds = !ult(high - low, a.high - a.low) && !ult(high, low);
    const auto signed_holds =
        !ult(signed_high - signed_low, a.signed_high - a.signed_low) && !slt(signed_high, signed_low);
    const Facts open = Facts::anything(low);
    return {~least & known,
            least & known,
            choose(holds, low, open.low),
            choose(holds, high, open.high),
            choose(signed_holds, signed_low, open.signed_low),
            choose(signed_holds, signed_high, open.signed_high)};
  }

  static Facts product(const Facts& a, const Facts& b) {
    const Int zero = a.low.of(0), one = zero.of(1);
    const auto fits = !ult(udiv(~zero, umax(b.high, one)), a.high);
    return with_bits(between(choose(fits, a.low * b.low, zero), choose(fits, a.high * b.high, ~zero)),
                     alignment(a) * alignment(b) - one, zero);
  }

  template <class Bool>
  static Facts division(bool is_quotient, const Facts& a, const Facts& b, const Bool& is_safe) {
    const Int zero = a.low.of(0);
    const Int low = is_quotient ? udiv(a.low, b.high) : zero;
    const Int high = is_quotient ? udiv(a.high, b.low) : umin(a.high, b.high - zero.of(1));
    return between(choose(is_safe, low, zero), choose(is_safe, high, ~zero));
  }

  static Facts extreme(Op op, const Facts& a, const Facts& b) {
    Facts result = either(a, b);
    if (op == Op::umin) result.high = umin(a.high, b.high);
    if (op == Op::umax) result.low = umax(a.low, b.low);
    if (op == Op::smin) result.signed_high = smin(a.signed_high, b.signed_high);
    if (op == Op::smax) result.signed_low = smax(a.signed_low, b.signed_low);
    return result;
  }

  // A count that may be too large stands for any that is not, as it does on a GPU.
  static Facts shifted(Op op, const Facts& a, const Facts& count) {
    const uint32_t bits = a.low.bits();
    const Int zero = a.low.of(0), one = zero.of(1);
    const auto is_small = ult(count.high, count.high.of(bits));
    const Int least = choose(is_small, resize(count.low, bits), zero);
    const Int most = choose(is_small, resize(count.high, bits), zero.of(bits - 1));
    const auto if_fixed = [&](const Int& mask) { return choose(least == most, mask, zero); };
    if (op == Op::ushr) {
      return with_bits(between(ushr(a.low, most), ushr(a.high, least)), if_fixed(ushr(a.zeros, least)),
                       if_fixed(ushr(a.ones, least)));
    }
    if (op == Op::sshr) {
      return with_bits(signed_between(smin(sshr(a.signed_low, least), sshr(a.signed_low, most)),
                                      smax(sshr(a.signed_high, least), sshr(a.signed_high, most))),
                       if_fixed(sshr(a.zeros, least)), if_fixed(sshr(a.ones, least)));
    }
    const auto fits = ushr(a.high << most, most) == a.high;
    return with_bits(between(choose(fits, a.low << least, zero), choose(fits, a.high << most, ~zero)),
                     ((alignment(a) << least) - one) | if_fixed(a.zeros << least), if_fixed(a.ones << least));
  }

  static Facts resized(bool is_signed, const Facts& a, uint32_t bits) {
    const auto convert = [&](const Int& n, uint32_t width) {
      return is_signed ? resize_signed(n, width) : resize(n, width);
    };
    const auto survives = [&](const Int& n) { return convert(convert(n, bits), n.bits()) == n; };
    const Int low = is_signed ? a.signed_low : a.low, high = is_signed ? a.signed_high : a.high;
    const auto fits = survives(low) && survives(high);
    Facts result =
        with_bits(Facts::anything(resize(low, bits)), ~convert(~a.zeros, bits), convert(a.ones, bits));
    Int& new_low = is_signed ? result.signed_low : result.low;
    Int& new_high = is_signed ? result.signed_high : result.high;
    new_low = choose(fits, convert(low, bits), new_low);
    new_high = choose(fits, convert(high, bits), new_high);
    return result;
  }

  static Facts between(const Int& low, const Int& high) {
    Facts result = Facts::anything(low);
    result.low = low;
    result.high = high;
    return result;
  }
  static Facts signed_between(const Int& low, const Int& high) {
    Facts result = Facts::anything(low);
    result.signed_low = low;
    result.signed_high = high;
    return result;
  }
  static Facts with_bits(const Facts& ranges, const Int& zeros, const Int& ones) {
    return {zeros, ones, ranges.low, ranges.high, ranges.signed_low, ranges.signed_high};
  }

  // The lowest bit that may be set.
  static Int alignment(const Facts& a) { return ~a.zeros & -~a.zeros; }
  static Int sign_bit(const Int& like) { return like.of(uint64_t{1} << (like.bits() - 1)); }
  static auto is_negative(const Int& a) { return slt(a, a.of(0)); }
  static Int absolute(const Int& a) { return choose(is_negative(a), -a, a); }
  static Int umin(const Int& a, const Int& b) { return choose(ult(a, b), a, b); }
  static Int umax(const Int& a, const Int& b) { return choose(ult(a, b), b, a); }
  static Int smin(const Int& a, const Int& b) { return choose(slt(a, b), a, b); }
  static Int smax(const Int& a, const Int& b) { return choose(slt(a, b), b, a); }
};

}  // namespace satura
