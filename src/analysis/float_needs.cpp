#include "analysis/float_needs.h"

#include <algorithm>
#include <cmath>

#include "analysis/float_limits.h"
#include "analysis/outputs.h"
#include "ir/scalar.h"

namespace satura {
namespace {

// An error in the operand is scaled with the result.
constexpr OperandNeed kLinear{Need::absolute, Need::sign, Need::relative};
// The same, and the result is never negative.
constexpr OperandNeed kFloored{Need::absolute, Need::absolute, Need::relative};
// A root halves the digits of an absolute error, of which a colour has enough.
constexpr OperandNeed kRoot{Need::sign, Need::sign, Need::relative};
// A relative error stays one, but an error beside the operand's terms may be all of the result: `1.0 / x`.
constexpr OperandNeed kWellConditioned{Need::relative, Need::relative, Need::relative};
// The results of these three have zeros where the operand has none, near which only its last bits count.
constexpr OperandNeed kLogarithm{Need::relative, Need::bits, Need::bits};
constexpr OperandNeed kWave{Need::absolute, Need::bits, Need::bits};
constexpr OperandNeed kRamp{Need::absolute, Need::absolute, Need::bits};
constexpr OperandNeed kBits{Need::bits, Need::bits, Need::bits};

// Such as 0, 0.5 or 255, but not 0.3.
bool is_round(double number) {
  int exponent = 0;
  const double scaled = std::ldexp(std::frexp(number, &exponent), float_limit::kRoundDigits);
  return scaled == std::trunc(scaled);
}

bool are_plain_factors(double least, double most) {
  return least >= 1 / float_limit::kPlainFactor && most <= float_limit::kPlainFactor;
}

// The operands that a sum adds as they are.
std::span<const Value> plain_terms(const Inst& sum) {
  if (sum.op == Op::ffma) return sum.args().last(1);
  return sum.op == Op::fadd || sum.op == Op::fsub ? sum.args() : std::span<const Value>();
}

}  // namespace

const Inst& FloatNeeds::unswizzled(Value value) const { return body_[Scalar(module_, body_, value).value()]; }

FloatNeeds::Sizes FloatNeeds::constant_sizes(Value value) const {
  Sizes sizes{HUGE_VAL, 0};
  const Inst& inst = body_[value];
  if (inst.op != Op::constant && inst.op != Op::swizzle) return sizes;
  const TypeInfo& type = module_.types[inst.type];
  for (uint32_t lane = 0; lane < type.lanes && type.sort == Sort::floating; ++lane) {
    const Scalar scalar(module_, body_, value, lane);
    const double size = scalar.is_constant() ? std::fabs(scalar.as_float()) : 0;
    if (size != 0) sizes = {std::min(sizes.least, size), std::max(sizes.most, size)};
  }
  return sizes;
}

FloatNeeds::Sizes FloatNeeds::offset_sizes(const Inst& sum) const {
  Sizes sizes{HUGE_VAL, 0};
  for (const Value term : plain_terms(sum)) {
    const Sizes own = constant_sizes(term);
    sizes = {std::min(sizes.least, own.least), std::max(sizes.most, own.most)};
  }
  return sizes;
}

// 1 if it is never negative, -1 if it is never positive, and otherwise 0.
int FloatNeeds::sign_of(Value value) {
  const FloatFacts known = facts(value);
  return known.low >= 0 ? 1 : known.high <= 0 ? -1 : 0;
}

// Of the first two operands.
int FloatNeeds::sign_of_product(const Inst& inst) {
  if (inst.arg(0) == inst.arg(1) && inst.op != Op::mat_times_mat) return 1;
  const int second = sign_of(inst.arg(1));
  return second == 0 ? 0 : second * sign_of(inst.arg(0));
}

bool FloatNeeds::is_narrow(const Inst& inst) const {
  return inst.flags.has(flag::kRelaxed) || module_.types[body_[inst.arg(0)].type].bits == 16;
}

FloatNeeds::Origins FloatNeeds::origins(Value value) {
  while (!origins_.contains(value)) origins_.add(find_origins(Value(origins_.size())));
  return origins_[value];
}

FloatNeeds::Origins FloatNeeds::find_origins(Value value) const {
  const Inst& inst = body_[value];
  if (!inst.type || module_.types[inst.type].sort != Sort::floating) return {};
  const auto is_extreme = [&](Value arg) { return origins_[arg].is_extreme; };
  const auto is_rounded = [&](Value arg) { return origins_[arg].is_rounded; };
  Sizes sizes = constant_sizes(value);
  // A weight that is all but zero says nothing of the scale of a matrix.
  if (sizes.most != 0 && module_.types[inst.type].kind == TypeKind::matrix) sizes.least = sizes.most;
  // Functions such as `normalize`, `log` and `sin` bring any size back into range.
  const bool scales = inst.op == Op::swizzle || inst.op == Op::select || inst.op == Op::length ||
                      has(inst.op, kSums | kRanged);
  Origins found{.is_extreme = !are_plain_factors(sizes.least, sizes.most) ||
                              (scales && std::ranges::any_of(inst.args(), is_extreme))};

  if (inst.op == Op::constant) {
    found.is_rounded = !is_round(sizes.most);
  } else if (inst.op == Op::fmul || inst.op == Op::dot ||
             (has(inst.op, kOfMatrices) && inst.op != Op::inverse)) {
    found.is_rounded = std::ranges::any_of(inst.args(), is_rounded);
  } else if (inst.op == Op::swizzle || inst.op == Op::fneg || inst.op == Op::fabs || inst.op == Op::fadd ||
             inst.op == Op::fsub) {
    found.is_rounded =
        std::ranges::all_of(inst.args(), [&](Value arg) { return is_rounded(arg) || is_constant(arg); });
  } else {
    found.is_rounded = has(inst.op, kApproximate) && !has(inst.op, kSums);
  }
  return found;
}

// A variable factor is assumed to be plain. A divisor must be known to be: `(a / c) * (b / c)` is written so
// because `a * b` overflows.
bool FloatNeeds::is_in_range(const Inst& inst) {
  if (is_narrow(inst)) return false;
  if (inst.op == Op::fdiv && !is_constant(inst.arg(1))) {
    const FloatFacts divisor = facts(inst.arg(1));
    if (!are_plain_factors(divisor.low, divisor.high)) return false;
  }
  return std::ranges::none_of(inst.args(), [&](Value arg) { return origins(arg).is_extreme; });
}

// Whether its terms may have both signs.
bool FloatNeeds::may_cancel(const Inst& sum) {
  switch (sum.op) {
    case Op::fadd: return sign_of_product(sum) != 1;
    case Op::fsub: return sign_of_product(sum) != -1;
    case Op::ffma: return sign_of_product(sum) * sign_of(sum.arg(2)) != 1;
    default: return (sum.op != Op::dot && !has(sum.op, kOfMatrices)) || sign_of_product(sum) == 0;
  }
}

bool FloatNeeds::has_large_offset(const Inst& sum) const {
  return offset_sizes(sum).most >
         (is_narrow(sum) ? float_limit::kLargestNarrowOffset : float_limit::kLargestOffset);
}

// Whether the shader has a minus in it, and so may count on its cancelling exactly.
bool FloatNeeds::is_difference(const Inst& sum) {
  if (sum.op != Op::fadd && sum.op != Op::ffma && sum.op != Op::dot && !has(sum.op, kOfMatrices)) return true;
  const auto is_negated = [&](Value value) {
    return unswizzled(value).op == Op::fneg || facts(value).high <= 0 ||
           (is_constant(value) && facts(value).low < 0);
  };
  return std::ranges::any_of(sum.args(), [&](Value term) {
    const Inst& inst = unswizzled(term);
    return is_negated(term) ||
           ((inst.op == Op::fmul || inst.op == Op::fdiv) && std::ranges::any_of(inst.args(), is_negated));
  });
}

// The constant of a product such as `x * 0.3` or `x * 0.3 * y`, which is hardly ever exact. Otherwise zero.
double FloatNeeds::inexact_factor(Value value) const {
  for (int depth = 0; depth < 2 && unswizzled(value).op == Op::fmul; ++depth) {
    const double factor = constant_sizes(unswizzled(value).arg(1)).most;
    if (!is_round(factor)) return factor;
    value = unswizzled(value).arg(0);
  }
  return 0;
}

// Whether it subtracts values that may be large and equal, as `chunk * size - eye` and `x * s - m * s` do.
// The terms of a polynomial, which have different coefficients, are not such values.
bool FloatNeeds::is_difference_of_points(const Inst& sum) const {
  if (sum.op == Op::ffma)
    return unswizzled(sum.arg(2)).op == Op::fneg || unswizzled(sum.arg(0)).op == Op::fneg ||
           unswizzled(sum.arg(1)).op == Op::fneg;
  // The translations of a view and a model matrix are such values.
  if (sum.op == Op::mat_times_mat) return !is_constant(sum.arg(0)) && !is_constant(sum.arg(1));
  if (sum.op != Op::fsub) return sum.op == Op::distance || sum.op == Op::cross;
  return !is_constant(sum.arg(0)) && !is_constant(sum.arg(1)) &&
         inexact_factor(sum.arg(0)) == inexact_factor(sum.arg(1));
}

// Then the sum already has an error of the size of its terms. Without one, as in `1.0 - t`, it is exact where
// it cancels, and no other order is.
bool FloatNeeds::has_rounded_term(const Inst& sum) {
  if (sum.op == Op::fmix) return true;
  const bool adds = sum.op == Op::fadd || sum.op == Op::fsub;
  return std::ranges::any_of(
      sum.args(), [&](Value arg) { return origins(arg).is_rounded && !(adds && is_constant(arg)); });
}

bool FloatNeeds::may_reorder(const Inst& sum, Need need) {
  if (is_narrow(sum)) return false;
  if (need != Need::absolute && offset_sizes(sum).least < float_limit::kSmallestOffset) return false;
  // Terms of one sign are no larger than their sum, so its absolute error is a relative one.
  if (!may_cancel(sum)) return true;
  if (need != Need::absolute && is_difference(sum)) return false;
  // An addition may come last on purpose, as an epsilon does. The order within a dot product is the driver's.
  if (need == Need::relative && !plain_terms(sum).empty()) return false;
  return has_rounded_term(sum) && !is_difference_of_points(sum);
}

Flags FloatNeeds::tolerance(const Inst& inst, Need need, Test test) {
  // An op such as a division or a root makes a NaN of ordinary numbers.
  const bool has_domain = has(inst.op, kApproximate) && !has(inst.op, kSums) && inst.op != Op::length;
  const bool is_probe =
      (inst.op == Op::fsub && inst.arg(0) == inst.arg(1)) ||
      (inst.op == Op::fmul && is_constant(inst.arg(1)) && constant_sizes(inst.arg(1)).most == 0);
  const Test least_that_tells = has_domain ? Test::bound : is_probe ? Test::order : Test::kind;
  Flags flags = test < least_that_tells ? flag::kMayAssume : Flags();
  if (test == Test::none) flags |= flag::kMayForget;
  if (is_in_range(inst)) flags |= flag::kMayRescale;
  if (need == Need::bits || has_large_offset(inst)) return flags;
  const bool may_cancel = has(inst.op, kSums)
                              ? may_reorder(inst, need)
                              : need == Need::absolute || (need == Need::sign && inst.op == Op::fsmoothstep);
  return flags | flag::kMayRound | (may_cancel ? flag::kMayCancel : Flags());
}

OperandNeed FloatNeeds::of_term(const Inst& sum) {
  if (has_large_offset(sum)) return kBits;
  if (!may_cancel(sum)) return kLinear;
  if (is_difference_of_points(sum) || is_narrow(sum)) return kBits;
  if (!is_difference(sum)) return kLinear;
  return {Need::absolute, sum.op == Op::fmix ? Need::sign : Need::bits, Need::bits};
}

// Values meet each other and round numbers exactly, as in `t >= 1.0`. Any other threshold is met only by
// chance, and moves by no more than the value's error.
OperandNeed FloatNeeds::of_compared(Value value, Value other) const {
  const Sizes sizes = constant_sizes(other);
  const bool may_tie = !is_constant(other) || is_round(sizes.least) || is_round(sizes.most);
  // A device need not round a root correctly, so `length(v) <= 3.0` ties only as `dot(v, v) <= 9.0` does.
  const bool is_root = body_[value].op == Op::fsqrt || body_[value].op == Op::length;
  if (may_tie && is_root && is_constant(other))
    return {Need::relative, Need::relative, Need::relative, Test::order, true};
  const Need need = may_tie                                      ? Need::bits
                    : sizes.least < float_limit::kSmallestOffset ? Need::relative
                                                                 : Need::absolute;
  return {need, need, need, Test::order};
}

// A coordinate is used smoothly, and derivatives and subgroup operations meet values that were computed
// alike. Of any other instruction, such as `modf`, nothing is known.
OperandNeed FloatNeeds::of_carried(const Inst& inst) const {
  if (is_colour_write(module_, inst.form(), body_[inst.arg(0)].type)) return kLinear;
  const TypeKind first = module_.types[body_[inst.arg(0)].type].kind;
  const bool is_known = first == TypeKind::carried || first == TypeKind::pointer ||
                        module_.declared_effects(inst).has_any(effect::kNeedsReconvergence);
  return is_known ? kWellConditioned : kBits;
}

OperandNeed FloatNeeds::of_operand(const Inst& inst, size_t operand) {
  if (inst.op == Op::carried) return of_carried(inst);
  OperandNeed need = by_op(inst, operand);
  // 1% is ten units in the last place of 16 bits, so nothing there may magnify an error.
  if (is_narrow(inst) && has(inst.op, kApproximate) && inst.op != Op::fdiv) need = {.test = need.test};
  // Shaders use these to turn a NaN into a number.
  const bool is_bound = inst.op == Op::fsmoothstep || (has(inst.op, kBounded) && inst.arg_count > 1);
  if (is_bound) need.test = std::max(need.test, Test::bound);
  return need;
}

// An op that is not listed needs its operands' bits.
OperandNeed FloatNeeds::by_op(const Inst& inst, size_t operand) {
  if (has(inst.op, kSums)) return of_term(inst);
  const auto has_constant_of_at_least = [&](double least) {
    const Value other = inst.arg(operand == 0 ? 1 : 0);
    return (operand == 0 || inst.op == Op::fmax) && is_constant(other) && facts(other).low >= least;
  };
  switch (inst.op) {
    case Op::fmul:
    case Op::fneg:
    case Op::fmin:
    case Op::nmin:
    case Op::select:
    case Op::f2f:
    case Op::radians:
    case Op::degrees:
    case Op::extract_lane:
    case Op::insert_lane:
    case Op::mat_times_scalar:
    case Op::outer_product:
    case Op::transpose: return kLinear;
    case Op::fabs:
    case Op::length: return kFloored;
    case Op::fmax:
    case Op::nmax:
    case Op::fclamp:
    case Op::nclamp: return has_constant_of_at_least(0) ? kFloored : kLinear;
    case Op::fdiv: return operand == 0 ? kLinear : kWellConditioned;
    case Op::fsqrt: return kRoot;
    case Op::fpow: return has_constant_of_at_least(float_limit::kLeastGamma) ? kRoot : kWellConditioned;
    // That of a scalar is its sign.
    case Op::normalize: return module_.types[inst.type].lanes == 1 ? kBits : kWellConditioned;
    case Op::frsqrt:
    case Op::fexp:
    case Op::fexp2:
    case Op::ldexp:
    case Op::fatan:
    case Op::fsinh:
    case Op::fcosh:
    case Op::ftanh:
    case Op::fasinh: return kWellConditioned;
    case Op::flog:
    case Op::flog2:
    case Op::ftan: return kLogarithm;
    case Op::fsin:
    case Op::fcos: return kWave;
    case Op::fsmoothstep: return kRamp;
    case Op::flt:
    case Op::fle:
    case Op::fltu:
    case Op::fleu:
    case Op::fstep: return of_compared(inst.arg(operand), inst.arg(1 - operand));
    case Op::fatan2: return {Need::relative, Need::relative, Need::relative, Test::kind};
    default: return {.test = inst.op == Op::bitcast || has(inst.op, kKeepsNan) ? Test::kind : Test::none};
  }
}

}  // namespace satura
