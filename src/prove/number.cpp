#include "prove/number.h"

#include <cmath>
#include <functional>
#include <numbers>

#include "eval/numbers.h"
#include "support/error.h"

namespace satura {
namespace {

z3::sort float_sort(z3::context& context, uint32_t bits) {
  const auto fraction = static_cast<unsigned>(FloatFormat{bits}.fraction_bits());
  return context.fpa_sort(bits - 1 - fraction, fraction + 1);
}

bool is_op(const z3::expr& term, Z3_decl_kind kind) {
  return term.is_app() && term.decl().decl_kind() == kind;
}

// A select on an input. Arithmetic goes into its arms, where it can meet its like.
bool is_choice(const Number& x) { return x.term().is_ite() && x.term().arg(0).is_const(); }

z3::expr exact_real(z3::context& context, double value) {
  if (!std::isfinite(value)) fail<Unsupported>("{} is not a real number", value);
  int exponent = 0;
  z3::expr real = context.real_val(static_cast<int64_t>(std::ldexp(std::frexp(value, &exponent), 53)));
  for (int i = 0; i < std::abs(exponent - 53); ++i) real = exponent > 53 ? real * 2 : real / 2;
  return real.simplify();
}

}  // namespace

z3::expr Number::checked(Z3_ast made) const {
  context().check_error();
  return {context(), made};
}

Number Number::from_bits(Theory& theory, const BitVector& a) {
  if (theory.is_over_reals()) fail<Unsupported>("a real number has no bits");
  z3::context& context = theory.context();
  const z3::sort sort = float_sort(context, a.bits());
  return {theory, {context, Z3_mk_fpa_to_fp_bv(context, a.term, sort)}, a.bits()};
}

Number Number::from_unsigned(Theory& theory, const BitVector& a, uint32_t bits) {
  z3::context& context = theory.context();
  if (theory.is_over_reals()) return {theory, z3::to_real(z3::bv2int(a.term, false)), bits};
  const z3::expr mode = theory.rounding_mode(bits);
  const z3::sort sort = float_sort(context, bits);
  return {theory, {context, Z3_mk_fpa_to_fp_unsigned(context, mode, a.term, sort)}, bits};
}

Number Number::literal(Theory& theory, double value, uint32_t bits) {
  if (theory.is_over_reals()) return {theory, exact_real(theory.context(), value), bits};
  return from_bits(theory, {theory.context().bv_val(encode_float(value, bits), bits)});
}

Number Number::of(double value) const {
  if (is_real() && value == std::numbers::pi / 180) return with(theory_->radians_per_degree());
  if (is_real() && value == 180 / std::numbers::pi)
    return with(theory_->reciprocal(theory_->radians_per_degree()));
  return literal(*theory_, value, bits_);
}

Number Number::converted(uint32_t bits) const {
  if (is_real() || bits == bits_) return {*theory_, term_, bits};
  const z3::expr mode = theory_->rounding_mode(bits);
  const z3::sort sort = float_sort(context(), bits);
  return {*theory_, checked(Z3_mk_fpa_to_fp_float(context(), mode, term_, sort)), bits};
}

Number choose(const z3::expr& condition, const Number& x, const Number& y) {
  return x.with(z3::ite(condition, x.term_, y.term_));
}

Number Number::arm(const z3::expr& condition, bool truth) const {
  return is_choice(*this) && z3::eq(term_.arg(0), condition) ? with(term_.arg(truth ? 1 : 2)) : *this;
}

template <class Operation>
Number in_each_arm(const Number& x, const Number& y, Operation operation) {
  const z3::expr condition = (is_choice(x) ? x : y).term().arg(0);
  return choose(condition, operation(x.arm(condition, true), y.arm(condition, true)),
                operation(x.arm(condition, false), y.arm(condition, false)));
}

// IEEE 754 rounds the exact sum or product, so the order of the operands cannot matter. One order is always
// used, since no solver sees that in two circuits of this size.
Number operator+(const Number& x, const Number& y) {
  if (x.is_real()) return x.with(x.term_ + y.term_);
  if (is_choice(x) || is_choice(y)) return in_each_arm(x, y, std::plus());
  const bool swaps = y.term_.id() < x.term_.id();
  return x.with(
      x.checked(Z3_mk_fpa_add(x.context(), x.mode(), (swaps ? y : x).term_, (swaps ? x : y).term_)));
}

// It also defines the sign of a product apart from its magnitude.
Number operator*(const Number& x, const Number& y) {
  if (x.is_real()) return x.with(x.term_ * y.term_);
  if (is_choice(x) || is_choice(y)) return in_each_arm(x, y, std::multiplies());
  const z3::expr first = magnitude(x).term_, second = magnitude(y).term_;
  const bool swaps = second.id() < first.id();
  const Number size = magnitude(x.with(
      x.checked(Z3_mk_fpa_mul(x.context(), x.mode(), swaps ? second : first, swaps ? first : second))));
  return choose(is_nan(x), x, choose(is_nan(y), y, choose(has_sign(x) != has_sign(y), -size, size)));
}

Number operator/(const Number& x, const Number& y) {
  if (x.is_real()) return x.with(x.term_ * x.theory_->reciprocal(y.term_));
  return x.with(x.checked(Z3_mk_fpa_div(x.context(), x.mode(), x.term_, y.term_)));
}

Number operator-(const Number& x) {
  if (is_choice(x)) return choose(x.term_.arg(0), -x.with(x.term_.arg(1)), -x.with(x.term_.arg(2)));
  return x.with(is_op(x.term_, Z3_OP_FPA_NEG) ? x.term_.arg(0) : -x.term_);
}

Number magnitude(const Number& x) {
  if (x.is_real()) return choose(x.term_ < 0, -x, x);
  z3::expr bare = x.term_;
  while (is_op(bare, Z3_OP_FPA_NEG) || is_op(bare, Z3_OP_FPA_ABS)) bare = bare.arg(0);
  return x.with(x.checked(Z3_mk_fpa_abs(x.context(), bare)));
}

Number root(const Number& x) {
  return x.with(x.is_real() ? x.theory_->root(x.term_)
                            : x.checked(Z3_mk_fpa_sqrt(x.context(), x.mode(), x.term_)));
}

Number lesser(const Number& x, const Number& y) {
  return choose(is_nan(y) || x < y || (x == y && has_sign(x)), x, y);
}

Number greater(const Number& x, const Number& y) {
  return choose(is_nan(y) || y < x || (x == y && !has_sign(x)), x, y);
}

Number integral(const Number& x, Rounding rounding) {
  z3::context& context = x.context();
  if (!x.is_real()) {
    if (is_choice(x))
      return in_each_arm(x, x, [&](const Number& arm, const Number&) { return integral(arm, rounding); });
    const auto make = rounding == Rounding::down      ? Z3_mk_fpa_rtn
                      : rounding == Rounding::up      ? Z3_mk_fpa_rtp
                      : rounding == Rounding::to_zero ? Z3_mk_fpa_rtz
                                                      : Z3_mk_fpa_rne;
    const z3::expr mode(context, make(context));
    return x.with(x.checked(Z3_mk_fpa_round_to_integral(context, mode, x.term_)));
  }
  const z3::expr& real = x.term_;
  const z3::expr below = x.theory_->floor(real);
  const z3::expr above = z3::ite(below == real, real, below + 1);
  if (rounding != Rounding::to_even) {
    return x.with(rounding == Rounding::down ? below
                  : rounding == Rounding::up ? above
                                             : z3::ite(real < 0, above, below));
  }
  const z3::expr twice_rest = (real - below) * 2;
  const z3::expr is_even = x.theory_->floor(below / 2) * 2 == below;
  return x.with(z3::ite(twice_rest < 1 || (twice_rest == 1 && is_even), below, above));
}

Number scale(const Number& x, const BitVector& exponent) {
  return choose(exponent == exponent.of(0), x,
                x.with(x.theory_->opaque("scale", {x.term_, exponent.term}, x.term_.get_sort())));
}

Number elementary(Op op, const Number& x, const Number& y) {
  if (x.is_real()) return x.with(x.theory_->elementary(op, x.term_, y.term_));
  return x.with(
      x.theory_->opaque(format("folded {}", info(op).name), {x.term_, y.term_}, x.term_.get_sort()));
}

z3::expr operator==(const Number& x, const Number& y) {
  return x.is_real() ? x.term_ == y.term_ : x.checked(Z3_mk_fpa_eq(x.context(), x.term_, y.term_));
}

z3::expr is_nan(const Number& x) {
  return x.is_real() ? x.context().bool_val(false) : x.checked(Z3_mk_fpa_is_nan(x.context(), x.term_));
}

z3::expr is_infinite(const Number& x) {
  return x.is_real() ? x.context().bool_val(false) : x.checked(Z3_mk_fpa_is_infinite(x.context(), x.term_));
}

z3::expr has_sign(const Number& x) {
  return x.is_real() ? x.term_ < 0 : x.checked(Z3_mk_fpa_is_negative(x.context(), x.term_));
}

// A float that was only moved keeps its bits, even those of a NaN.
BitVector to_bits(const Number& x) {  // NOLINT(misc-no-recursion): no deeper than a rule.
  if (x.is_real()) fail<Unsupported>("a real number has no bits");
  const z3::expr& term = x.term_;
  if (is_op(term, Z3_OP_FPA_TO_FP) && term.num_args() == 1) return {term.arg(0)};
  if (term.is_ite()) return choose(term.arg(0), to_bits(x.with(term.arg(1))), to_bits(x.with(term.arg(2))));
  return {x.checked(Z3_mk_fpa_to_ieee_bv(x.context(), term))};
}

BitVector to_integer(const Number& x, uint32_t bits) {
  z3::context& context = x.context();
  if (x.is_real()) return {x.theory_->opaque("to_integer", {expanded(x.term_)}, context.bv_sort(bits))};
  const z3::expr mode(context, Z3_mk_fpa_rtz(context));
  const BitVector size{x.checked(Z3_mk_fpa_to_ubv(context, mode, magnitude(x).term_, bits))};
  return choose(has_sign(x), -size, size);
}

}  // namespace satura
