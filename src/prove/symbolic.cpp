#include "prove/symbolic.h"

#include <algorithm>

#include "eval/meaning.h"
#include "prove/number.h"

namespace satura {
namespace {

z3::expr either(const z3::expr& p, const z3::expr& q) {
  return p.is_false() || z3::eq(p, q) ? q : q.is_false() ? p : p || q;
}

bool picks_lanes(Op op) { return op == Op::select || op == Op::extract_lane || op == Op::insert_lane; }

// The domain of a solver's terms, for one instruction.
class Symbolic {
 public:
  using Int = BitVector;
  using Float = Number;
  using Bool = z3::expr;

  Symbolic(Theory& theory, Op op, const TypeInfo& type, std::span<const SymbolicOperand> operands, Role role)
      : traps(theory.context().bool_val(false)),
        theory_(theory),
        op_(op),
        type_(type),
        operands_(operands),
        role_(role) {
    Meaning(*this, op).define();
  }

  const TypeInfo& operand_type(uint32_t operand) const { return *operands_[operand].type; }
  const TypeInfo& result_type() const { return type_; }

  Bool boolean(uint32_t operand, uint32_t lane) { return read(operand, lane); }
  Int integer(uint32_t operand, uint32_t lane) {
    const bool needs_bits = op_ == Op::bitcast && operand_type(operand).sort == Sort::floating;
    return needs_bits ? to_bits(floating(operand, lane)) : Int{read(operand, lane)};
  }
  Float floating(uint32_t operand, uint32_t lane) {
    return promised({theory_, read(operand, lane), operand_type(operand).bits});
  }

  static Float convert(const Float& x, uint32_t bits) { return x.converted(bits); }
  Float from_unsigned(const Int& a, uint32_t bits) { return Number::from_unsigned(theory_, a, bits); }
  Float from_bits(const Int& a) { return Number::from_bits(theory_, a); }

  void set(uint32_t /*lane*/, const Bool& p) { finish(p); }
  void set(uint32_t lane, const Int& a) {
    finish(type_.sort == Sort::floating && a.term.is_bv() ? from_bits(a).term() : on_device(lane, a.term));
  }
  void set(uint32_t lane, const Float& x) {
    if (theory_.is_over_reals()) keep_to_domain(lane);
    finish(promised({theory_, on_device(lane, x.term()), x.bits()}).term());
    result.back().is_computed = theory_.context().bool_val(!role_.is_folded);
  }

  void approximate_if(const Bool& p) { is_open_ = either(is_open_, p); }
  void undefined_if(uint32_t /*lane*/, const Bool& p) { is_poison_ = either(is_poison_, p); }
  void trap_if(const Bool& p) {
    const SymbolicLanes& last = operands_.back().lanes;
    const z3::expr happens = either(p, last[std::min(result.size(), last.size() - 1)].is_poison);
    Bool& target = role_.is_folded ? is_poison_ : traps;
    target = either(target, happens);
  }

  SymbolicLanes result;
  z3::expr traps;

 private:
  z3::expr read(uint32_t operand, uint32_t lane) {
    const SymbolicLane& source = operands_[operand].lanes[lane];
    const bool is_picked = picks_lanes(op_) && info(op_).operand_shapes[operand].sort == Sort::none;
    if (!is_picked) is_poison_ = either(is_poison_, source.is_poison);
    return reads_.emplace_back(source.value);
  }

  Float promised(const Float& x) {
    if (role_.freedoms.has(flag::kNoNan)) undefined_if(0, is_nan(x));
    if (role_.freedoms.has(flag::kNoInf)) undefined_if(0, is_infinite(x));
    return x;
  }

  // Floats have an infinity where reals have nothing.
  void keep_to_domain(uint32_t lane) {
    if (op_ == Op::fdiv) undefined_if(lane, operands_[1].lanes[lane].value == 0);
    if (op_ == Op::ftan) undefined_if(lane, theory_.elementary(Op::fcos, reads_[0], reads_[0]) == 0);
    if (op_ != Op::normalize) return;
    z3::expr_vector zeros(theory_.context());
    for (const SymbolicLane& other : operands_[0].lanes) zeros.push_back(other.value == 0);
    undefined_if(lane, z3::mk_and(zeros));
  }

  z3::expr on_device(uint32_t lane, const z3::expr& nominal) {
    if (theory_.is_over_reals() || role_.is_folded) return nominal;
    const std::string name = format("{} {}", info(op_).name, has(op_, kLanewise) ? 0 : lane);
    if (has(op_, kApproximate)) return theory_.opaque(name, reads_, nominal.get_sort());
    if (is_open_.is_false() || role_.has_choice) return nominal;
    if (op_ != Op::fmin && op_ != Op::fmax)
      return z3::ite(is_open_, theory_.opaque(name, reads_, nominal.get_sort()), nominal);
    const z3::expr takes_first = theory_.opaque(name, reads_, theory_.context().bool_sort());
    return z3::ite(is_open_,
                   z3::ite(takes_first, operands_[0].lanes[lane].value, operands_[1].lanes[lane].value),
                   nominal);
  }

  void finish(const z3::expr& value) {
    result.push_back({value, is_poison_});
    is_poison_ = is_open_ = theory_.context().bool_val(false);
    reads_.clear();
  }

  Theory& theory_;
  Op op_;
  const TypeInfo& type_;
  std::span<const SymbolicOperand> operands_;
  Role role_;
  // Of the lane that is set next.
  std::vector<z3::expr> reads_;
  z3::expr is_poison_ = theory_.context().bool_val(false), is_open_ = is_poison_;
};

}  // namespace

SymbolicResult evaluate_symbolic(Theory& theory, Op op, const TypeInfo& type,
                                 std::vector<SymbolicOperand> operands, Role role) {
  Symbolic computed(theory, op, type, operands, role);
  if (!picks_lanes(op)) return {computed.result, computed.traps};

  // What is known of each lane is picked as the lane is.
  for (z3::expr SymbolicLane::*property : {&SymbolicLane::is_poison, &SymbolicLane::is_computed}) {
    for (size_t i = 0; i < operands.size(); ++i) {
      if (info(op).operand_shapes[i].sort != Sort::none) continue;
      for (SymbolicLane& lane : operands[i].lanes) lane.value = lane.*property;
    }
    const Symbolic picked(theory, op, type, operands, role);
    for (size_t i = 0; i < computed.result.size(); ++i) {
      computed.result[i].*property = either(computed.result[i].*property, picked.result[i].value);
    }
  }
  return {computed.result, computed.traps};
}

}  // namespace satura
