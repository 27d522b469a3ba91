// What the meaning of an op is written over: plain bits, floats with error bounds, or a solver's terms.
//
// A domain stands for one instruction. It hands out the lanes of the operands, takes the lanes of the
// result, and is told under which conditions they are not exact. Its primitives are total, and mean what
// SMT-LIB's do: a shift by the width or more moves every bit out, and a division by zero gives something.
#pragma once

#include <concepts>
#include <cstdint>

#include "ir/ops.h"

namespace satura {

enum class Rounding : uint8_t { down, up, to_zero, to_even };

template <class T, class... Results>
concept AllAre = (std::same_as<Results, T> && ...);

// `a.of(n)` is the number n in the type of a.
template <class Int, class Bool>
concept IntegerTerm = requires(Int a, Bool c, uint32_t bits) {
  { a.bits() } -> std::same_as<uint32_t>;
  requires AllAre<Int, decltype(a.of(0)), decltype(choose(c, a, a)), decltype(a + a - a * -a),
                  decltype((a & a) | (a ^ ~a)), decltype(a << a), decltype(ushr(a, a)), decltype(sshr(a, a)),
                  decltype(udiv(a, a)), decltype(sdiv(a, a)), decltype(count_ones(a)),
                  decltype(resize(a, bits)), decltype(resize_signed(a, bits))>;
  requires AllAre<Bool, decltype(a == a), decltype(ult(a, a)), decltype(slt(a, a))>;
};

// Arithmetic rounds in the instruction's mode. Comparisons are false on NaN. `lesser` and `greater` ignore
// a NaN, and put -0 below +0.
template <class Float, class Int, class Bool>
concept FloatTerm = requires(Float x, Int a, Bool c, Op op, Rounding rounding) {
  { x.bits() } -> std::same_as<uint32_t>;
  requires AllAre<Float, decltype(x.of(0.5)), decltype(choose(c, x, x)), decltype(x + x - x * -x / x),
                  decltype(magnitude(x)), decltype(root(x)), decltype(lesser(x, x)), decltype(greater(x, x)),
                  decltype(integral(x, rounding)), decltype(scale(x, a)), decltype(elementary(op, x, x))>;
  requires AllAre<Bool, decltype(x == x), decltype(x < x), decltype(x <= x), decltype(is_nan(x)),
                  decltype(is_infinite(x)), decltype(has_sign(x))>;
  requires AllAre<Int, decltype(to_bits(x)), decltype(to_integer(x, 32))>;
};

template <class D>
concept Domain = requires(D d, typename D::Int a, typename D::Float x, typename D::Bool c, uint32_t n) {
  requires IntegerTerm<typename D::Int, typename D::Bool>;
  requires FloatTerm<typename D::Float, typename D::Int, typename D::Bool>;
  requires AllAre<const TypeInfo&, decltype(d.operand_type(n)), decltype(d.result_type())>;

  // Lanes, by operand and position. `integer` gives the bits of a lane of any sort.
  requires AllAre<typename D::Bool, decltype(d.boolean(n, n))>;
  requires AllAre<typename D::Int, decltype(d.integer(n, n))>;
  requires AllAre<typename D::Float, decltype(d.floating(n, n))>;
  // Floats of a new width.
  requires AllAre<typename D::Float, decltype(d.convert(x, n)), decltype(d.from_unsigned(a, n)),
                  decltype(d.from_bits(a))>;

  d.set(n, a), d.set(n, x), d.set(n, c);
  d.approximate_if(c), d.undefined_if(n, c), d.trap_if(c);
};

}  // namespace satura
