// What each arithmetic op means, written once for every domain.
//
// An op with the trait kApproximate is given by the formula that defines it, rounded step by step. The
// domain knows the trait, and is told here only of the other cases in which devices may differ.
#pragma once

#include <array>
#include <bit>
#include <numbers>
#include <type_traits>

#include "eval/domain.h"
#include "support/bits.h"
#include "support/error.h"

namespace satura {

// Other formulas that drivers use. They are equal over the reals.
struct Formulas {
  bool sums_backwards = false;       // In dot and matrix products.
  bool mixes_by_difference = false;  // a + (b - a) * t
};

template <Domain D>
class Meaning {
 public:
  Meaning(D& domain, Op op, Formulas formulas = {})
      : d_(domain), op_(op), formulas_(formulas), result_(domain.result_type()) {}

  void define() {
    for (lane_ = 0; lane_ < result_.lanes; ++lane_) define_lane();
  }

 private:
  using Int = typename D::Int;
  using Float = typename D::Float;
  using Bool = typename D::Bool;

  // The groups are those of ops.def.
  void define_lane() {
    if (op_ <= Op::sclamp) return d_.set(lane_, integer_arithmetic());
    if (op_ <= Op::sbit_extract) return d_.set(lane_, bit_operation());
    if (op_ <= Op::sle) return d_.set(lane_, integer_comparison());
    if (op_ <= Op::isinf) return d_.set(lane_, float_comparison());
    if (op_ <= Op::all) return d_.set(lane_, logic());
    if (op_ == Op::select) return d_.set(lane_, choose(b(0), i(1), i(2)));
    if (op_ <= Op::quantize_f16) return d_.set(lane_, float_arithmetic());
    if (op_ <= Op::fatanh) return d_.set(lane_, float_function());
    if (op_ <= Op::bitcast) return conversion();
    if (op_ <= Op::pack_snorm_4x8) return d_.set(lane_, packed());
    if (op_ <= Op::unpack_snorm_4x8) return d_.set(lane_, unpacked());
    if (op_ <= Op::face_forward) return d_.set(lane_, geometry());
    if (op_ <= Op::insert_lane) return d_.set(lane_, dynamic_lane());
    if (op_ <= Op::outer_product) return d_.set(lane_, product());
    if (op_ <= Op::inverse) return d_.set(lane_, by_cofactors());
    d_.set(lane_, d_.integer(0, lane_ % rows(result_) * result_.count + lane_ / rows(result_)));
  }

  Int integer_arithmetic() {
    const Int a = i(0), zero = a.of(0);
    switch (op_) {
      case Op::iadd: return a + i(1);
      case Op::isub: return a - i(1);
      case Op::imul: return a * i(1);
      case Op::ineg: return -a;
      case Op::udiv: return unsigned_quotient(a, i(1));
      case Op::umod: return a - unsigned_quotient(a, i(1)) * i(1);
      case Op::sdiv: return signed_quotient(a, i(1));
      case Op::srem: return a - signed_quotient(a, i(1)) * i(1);
      case Op::smod: {
        const Int rest = a - signed_quotient(a, i(1)) * i(1);
        return choose(!(rest == zero) && is_negative(rest ^ i(1)), rest + i(1), rest);
      }
      case Op::iabs: return choose(is_negative(a), -a, a);
      case Op::isign: return choose(slt(zero, a), a.of(1), choose(a == zero, zero, ~zero));
      case Op::umin: return choose(ult(a, i(1)), a, i(1));
      case Op::umax: return choose(ult(a, i(1)), i(1), a);
      case Op::smin: return choose(slt(a, i(1)), a, i(1));
      case Op::smax: return choose(slt(a, i(1)), i(1), a);
      case Op::uclamp:
        undefined_if(ult(i(2), i(1)));
        return choose(ult(a, i(1)), i(1), choose(ult(i(2), a), i(2), a));
      case Op::sclamp:
        undefined_if(slt(i(2), i(1)));
        return choose(slt(a, i(1)), i(1), choose(slt(i(2), a), i(2), a));
      default: missing();
    }
  }

  Int unsigned_quotient(const Int& a, const Int& divisor) {
    d_.trap_if(divisor == a.of(0));
    return udiv(a, divisor);
  }

  Int signed_quotient(const Int& a, const Int& divisor) {
    const Int lowest = a.of(uint64_t{1} << (a.bits() - 1));
    d_.trap_if(divisor == a.of(0) || (a == lowest && divisor == ~a.of(0)));
    return sdiv(a, divisor);
  }

  Int bit_operation() {
    const Int a = i(0), one = a.of(1);
    switch (op_) {
      case Op::iand: return a & i(1);
      case Op::ior: return a | i(1);
      case Op::ixor: return a ^ i(1);
      case Op::inot: return ~a;
      case Op::ishl: return a << shift_count();
      case Op::ushr: return ushr(a, shift_count());
      case Op::sshr: return sshr(a, shift_count());
      case Op::bit_count: return resize(count_ones(a), result_.bits);
      case Op::bit_reverse:
        return fold(
            a.bits(), [&](uint32_t n) { return ushr(a, a.of(n)) & one; },
            [&](const Int& high, const Int& bit) { return high << one | bit; });
      case Op::find_lsb: return highest_bit(a & -a);
      case Op::ufind_msb: return highest_bit(a);
      case Op::sfind_msb: return highest_bit(choose(is_negative(a), ~a, a));
      case Op::bit_insert: {
        const auto [offset, count] = bit_field(2);
        const Int mask = ~(-one << count) << offset;
        return (a & ~mask) | (i(1) << offset & mask);
      }
      case Op::ubit_extract:
      case Op::sbit_extract: {
        const auto [offset, count] = bit_field(1);
        const Int spare = a.of(a.bits()) - count, at_top = ushr(a, offset) << spare;
        return op_ == Op::ubit_extract ? ushr(at_top, spare) : sshr(at_top, spare);
      }
      default: missing();
    }
  }

  Int shift_count() {
    const Int count = i(1);
    undefined_if(!ult(count, count.of(result_.bits)));
    return resize(count, result_.bits);
  }

  // The offset and the count, which are operands `first` and `first + 1`.
  std::array<Int, 2> bit_field(uint32_t first) {
    const Int offset = resize(d_.integer(first, 0), 64), count = resize(d_.integer(first + 1, 0), 64);
    const Int width = offset.of(result_.bits);
    undefined_if(ult(width, offset) || ult(width - offset, count));
    return {resize(offset, result_.bits), resize(count, result_.bits)};
  }

  // -1 if no bit is set.
  static Int highest_bit(Int a) {
    for (uint32_t step = 1; step < a.bits(); step *= 2) a = a | ushr(a, a.of(step));
    return count_ones(a) - a.of(1);
  }

  Bool integer_comparison() {
    switch (op_) {
      case Op::ieq: return i(0) == i(1);
      case Op::ine: return !(i(0) == i(1));
      case Op::ult: return ult(i(0), i(1));
      case Op::ule: return !ult(i(1), i(0));
      case Op::slt: return slt(i(0), i(1));
      case Op::sle: return !slt(i(1), i(0));
      default: missing();
    }
  }

  Bool float_comparison() {
    const Float x = f(0);
    switch (op_) {
      case Op::feq: return x == f(1);
      case Op::fne: return x < f(1) || f(1) < x;
      case Op::flt: return x < f(1);
      case Op::fle: return x <= f(1);
      case Op::fequ: return !(x < f(1) || f(1) < x);
      case Op::fneu: return !(x == f(1));
      case Op::fltu: return !(f(1) <= x);
      case Op::fleu: return !(f(1) < x);
      case Op::isnan: return is_nan(x);
      case Op::isinf: return is_infinite(x);
      default: missing();
    }
  }

  Bool logic() {
    const auto lane = [&](uint32_t n) { return d_.boolean(0, n); };
    switch (op_) {
      case Op::band: return b(0) && b(1);
      case Op::bor: return b(0) || b(1);
      case Op::beq: return b(0) == b(1);
      case Op::bne: return !(b(0) == b(1));
      case Op::bnot: return !b(0);
      case Op::any: return fold(lanes(0), lane, [](const Bool& p, const Bool& q) { return p || q; });
      case Op::all: return fold(lanes(0), lane, [](const Bool& p, const Bool& q) { return p && q; });
      default: missing();
    }
  }

  Float float_arithmetic() {
    const Float x = f(0);
    switch (op_) {
      case Op::fadd: return x + f(1);
      case Op::fsub: return x - f(1);
      case Op::fmul: return x * f(1);
      case Op::fneg: return -x;
      case Op::fdiv: return x / f(1);
      case Op::frem:
      case Op::fmod:
        undefined_if(f(1) == x.of(0));
        return x - f(1) * integral(x / f(1), op_ == Op::frem ? Rounding::to_zero : Rounding::down);
      case Op::fabs: return magnitude(x);
      case Op::fsign:
        d_.approximate_if(is_nan(x) || (x == x.of(0) && has_sign(x)));
        return choose(x.of(0) < x, x.of(1), choose(x < x.of(0), x.of(-1), x.of(0)));
      case Op::ffloor: return integral(x, Rounding::down);
      case Op::fceil: return integral(x, Rounding::up);
      case Op::ftrunc: return integral(x, Rounding::to_zero);
      case Op::fround:
        d_.approximate_if(magnitude(x - integral(x, Rounding::to_zero)) == x.of(0.5));
        return integral(x, Rounding::to_even);
      case Op::fround_even: return integral(x, Rounding::to_even);
      case Op::ffract: return x - integral(x, Rounding::down);
      case Op::fmin: d_.approximate_if(is_nan(x) || is_nan(f(1))); [[fallthrough]];
      case Op::nmin: return lesser(x, f(1));
      case Op::fmax: d_.approximate_if(is_nan(x) || is_nan(f(1))); [[fallthrough]];
      case Op::nmax: return greater(x, f(1));
      case Op::fclamp: d_.approximate_if(is_nan(x) || is_nan(f(1)) || is_nan(f(2))); [[fallthrough]];
      case Op::nclamp: undefined_if(f(2) < f(1)); return lesser(greater(x, f(1)), f(2));
      case Op::fstep: return choose(f(1) < x, x.of(0), x.of(1));
      case Op::fmix:
        if (formulas_.mixes_by_difference) return x + (f(1) - x) * f(2);
        return x * (x.of(1) - f(2)) + f(1) * f(2);
      case Op::fsmoothstep: {
        undefined_if(f(1) <= x);
        const Float t = clamp((f(2) - x) / (f(1) - x), 0, 1);
        return t * t * (x.of(3) - x.of(2) * t);
      }
      case Op::ffma: return x * f(1) + f(2);
      case Op::ldexp: return scaled(x, resize_signed(i(1), 64));
      case Op::quantize_f16: {
        const Float half = d_.convert(x, 16), zero = choose(has_sign(x), x.of(-0.0), x.of(0));
        return choose(magnitude(half) < half.of(0x1p-14), zero, d_.convert(half, x.bits()));
      }
      default: missing();
    }
  }

  Float scaled(const Float& x, const Int& exponent) {
    const Int limit = exponent.of(x.bits() == 16 ? 16 : x.bits() == 32 ? 128 : 1024);
    const Float result = scale(x, exponent);
    undefined_if(slt(limit, exponent) || (is_infinite(result) && !is_infinite(x)));
    d_.approximate_if(slt(exponent, exponent.of(2) - limit));  // The result may be flushed.
    return result;
  }

  Float float_function() {
    const Float x = f(0), zero = x.of(0), one = x.of(1);
    const Float y = info(op_).arity == 2 ? f(1) : zero;
    switch (op_) {
      case Op::fsqrt: undefined_if(x < zero); return root(x);
      case Op::frsqrt: undefined_if(x <= zero); return one / root(x);
      case Op::radians: return x * x.of(std::numbers::pi / 180);
      case Op::degrees: return x * x.of(180 / std::numbers::pi);
      case Op::flog:
      case Op::flog2: undefined_if(x <= zero); break;
      case Op::fpow: undefined_if(x < zero || (x == zero && y <= zero)); break;
      case Op::fasin:
      case Op::facos: undefined_if(one < magnitude(x)); break;
      case Op::fatan2: undefined_if(x == zero && y == zero); break;
      case Op::facosh: undefined_if(x < one); break;
      case Op::fatanh: undefined_if(one <= magnitude(x)); break;
      default: break;
    }
    return elementary(op_, x, y);
  }

  void conversion() {
    const uint32_t bits = result_.bits;
    switch (op_) {
      case Op::u2u: return d_.set(lane_, resize(i(0), bits));
      case Op::s2s: return d_.set(lane_, resize_signed(i(0), bits));
      case Op::f2f: return d_.set(lane_, d_.convert(f(0), bits));
      case Op::u2f: return d_.set(lane_, d_.from_unsigned(i(0), bits));
      case Op::s2f: return d_.set(lane_, from_signed(i(0), bits));
      case Op::f2u:
      case Op::f2s: {
        const Float whole = integral(f(0), Rounding::to_zero);
        const double half_range = static_cast<double>(uint64_t{1} << (bits - 1));
        const Float low = whole.of(op_ == Op::f2u ? 0 : -half_range);
        const Float past = whole.of(op_ == Op::f2u ? 2 * half_range : half_range);
        d_.trap_if(is_infinite(whole) || !(low <= whole && whole < past));
        return d_.set(lane_, to_integer(whole, bits));
      }
      case Op::bitcast: return d_.set(lane_, bits_of_operand(lane_ * bits, bits));
      default: missing();
    }
  }

  // Both rounding modes are symmetric about zero.
  Float from_signed(const Int& a, uint32_t bits) {
    const Float size = d_.from_unsigned(choose(is_negative(a), -a, a), bits);
    return choose(is_negative(a), -size, size);
  }

  // Part of the first operand, with its lanes laid end to end from the lowest bit up.
  Int bits_of_operand(uint32_t offset, uint32_t bits) {
    const uint32_t width = d_.operand_type(0).bits;
    const Int first = d_.integer(0, offset / width);
    if (bits <= width) return resize(ushr(first, first.of(offset % width)), bits);
    return join(bits / width, bits, [&](uint32_t n) { return d_.integer(0, offset / width + n); });
  }

  Int packed() {
    const uint32_t bits = 32 / lanes(0);
    const bool is_signed = op_ == Op::pack_snorm_2x16 || op_ == Op::pack_snorm_4x8;
    return join(lanes(0), 32, [&](uint32_t n) {
      const Float x = d_.floating(0, n);
      if (op_ == Op::pack_half_2x16) return to_bits(d_.convert(x, 16));
      const Float steps = clamp(x, is_signed ? -1 : 0, 1) * x.of(largest(bits, is_signed));
      return to_integer(integral(steps, Rounding::to_even), bits);
    });
  }

  Float unpacked() {
    const uint32_t bits = 32 / result_.lanes;
    const Int part = bits_of_operand(lane_ * bits, bits);
    if (op_ == Op::unpack_half_2x16) return d_.convert(d_.from_bits(part), 32);
    const bool is_signed = op_ == Op::unpack_snorm_2x16 || op_ == Op::unpack_snorm_4x8;
    const Float steps = is_signed ? from_signed(part, 32) : d_.from_unsigned(part, 32);
    return greater(steps / steps.of(largest(bits, is_signed)), steps.of(-1));
  }

  // It reads no other lanes, since an undefined one would spread.
  Float cross() {
    const uint32_t next = (lane_ + 1) % 3, last = (lane_ + 2) % 3;
    return d_.floating(0, next) * d_.floating(1, last) - d_.floating(1, next) * d_.floating(0, last);
  }

  Float geometry() {
    if (op_ == Op::cross) return cross();
    const Float x = f(0), zero = x.of(0), one = x.of(1);
    switch (op_) {
      case Op::dot: return dot(0, 1);
      case Op::length: return root(dot(0, 0));
      case Op::distance:
        return root(sum(lanes(0), [&](uint32_t n) {
          const Float gap = d_.floating(0, n) - d_.floating(1, n);
          return gap * gap;
        }));
      case Op::normalize: return x / root(dot(0, 0));
      case Op::reflect: return x - x.of(2) * dot(1, 0) * f(1);
      case Op::refract: {
        const Float eta = d_.convert(d_.floating(2, 0), x.bits()), cosine = dot(1, 0);
        const Float k = one - eta * eta * (one - cosine * cosine);
        return choose(k < zero, zero, eta * x - (eta * cosine + root(k)) * f(1));
      }
      case Op::face_forward: return choose(dot(2, 1) < zero, x, -x);
      default: missing();
    }
  }

  Int dynamic_lane() {
    const Int index = d_.integer(info(op_).arity - 1, 0);
    d_.trap_if(!ult(index, index.of(lanes(0))));
    if (op_ == Op::insert_lane) return choose(index == index.of(lane_), d_.integer(1, 0), i(0));
    Int found = d_.integer(0, 0);
    for (uint32_t n = 1; n < lanes(0); ++n) found = choose(index == index.of(n), d_.integer(0, n), found);
    return found;
  }

  Float product() {
    if (op_ == Op::mat_times_scalar) return f(0) * d_.floating(1, 0);
    // All the others multiply two matrices, if a vector counts as one row or one column.
    const uint32_t height = op_ == Op::vec_times_mat   ? 1
                            : op_ == Op::mat_times_vec ? result_.lanes
                                                       : rows(result_);
    const uint32_t depth = lanes(0) / height, row = lane_ % height, column = lane_ / height;
    return sum(depth, [&](uint32_t n) {
      return d_.floating(0, n * height + row) * d_.floating(1, column * depth + n);
    });
  }

  Float by_cofactors() {
    const uint32_t size = d_.operand_type(0).count, all = (1U << size) - 1;
    Float whole = minor_of(all, all);
    if (op_ == Op::determinant) return whole;
    undefined_if(whole == whole.of(0));
    const uint32_t row = lane_ % size, column = lane_ / size;
    const Float part = minor_of(all & ~(1U << column), all & ~(1U << row));
    return ((row + column) % 2 == 0 ? part : -part) / whole;
  }

  // The determinant of the rows and the columns in two masks, along the first of the columns.
  Float minor_of(uint32_t row_mask, uint32_t column_mask) {
    const uint32_t first = std::countr_zero(column_mask) * d_.operand_type(0).count;
    if (std::has_single_bit(row_mask)) return d_.floating(0, first + std::countr_zero(row_mask));
    return sum(std::popcount(row_mask), [&](uint32_t n) -> Float {
      uint32_t left = row_mask;
      for (uint32_t skipped = 0; skipped < n; ++skipped) left &= left - 1;
      const uint32_t row = std::countr_zero(left);
      const Float entry = d_.floating(0, first + row);
      return (n % 2 == 0 ? entry : -entry) *
             minor_of(row_mask & ~(1U << row), column_mask & (column_mask - 1));
    });
  }

  Float dot(uint32_t left, uint32_t right) {
    return sum(lanes(left), [&](uint32_t n) { return d_.floating(left, n) * d_.floating(right, n); });
  }

  template <class Term, class Combine>
  static std::invoke_result_t<Term, uint32_t> fold(uint32_t count, Term term, Combine combine) {
    auto total = term(0);
    for (uint32_t n = 1; n < count; ++n) total = combine(total, term(n));
    return total;
  }
  template <class Term>
  Float sum(uint32_t count, Term term) const {
    const auto in_order = [&](uint32_t n) { return term(formulas_.sums_backwards ? count - 1 - n : n); };
    return fold(count, in_order, [](const Float& x, const Float& y) { return x + y; });
  }
  // The first part goes into the lowest bits.
  template <class Part>
  static Int join(uint32_t count, uint32_t bits, Part part) {
    const auto placed = [&](uint32_t n) {
      const Int wide = resize(part(n), bits);
      return wide << wide.of(n * bits / count);
    };
    return fold(count, placed, [](const Int& p, const Int& q) { return p | q; });
  }

  static Bool is_negative(const Int& a) { return slt(a, a.of(0)); }
  static Float clamp(const Float& x, double low, double high) {
    return lesser(greater(x, x.of(low)), x.of(high));
  }
  static double largest(uint32_t bits, bool is_signed) {
    return static_cast<double>(low_mask(is_signed ? bits - 1 : bits));
  }
  static uint32_t rows(const TypeInfo& matrix) { return matrix.lanes / matrix.count; }

  // The current lane of an operand.
  Int i(uint32_t operand) { return d_.integer(operand, lane_); }
  Float f(uint32_t operand) { return d_.floating(operand, lane_); }
  Bool b(uint32_t operand) { return d_.boolean(operand, lane_); }
  uint32_t lanes(uint32_t operand) const { return d_.operand_type(operand).lanes; }
  void undefined_if(const Bool& condition) { d_.undefined_if(lane_, condition); }
  [[noreturn]] void missing() const { fail<InternalError>("{} has no meaning", info(op_).name); }

  D& d_;
  Op op_;
  Formulas formulas_;
  const TypeInfo& result_;
  uint32_t lane_ = 0;
};

}  // namespace satura
