// What one instruction needs of its float operands, and what it tolerates itself, given what its users need
// of it. `mark_tolerances` carries the answers backwards through a module.
#pragma once

#include "analysis/value_facts.h"
#include "ir/module.h"

namespace satura {

// Each asks more than the one before.
enum class Need : uint8_t {
  absolute,  // Its error must stay small beside the terms that it is summed from, as a colour's.
  sign,      // The same, and it must not turn negative, since a root follows.
  relative,  // Its error must stay small beside the value itself, which keeps its sign and its zero.
  bits,      // The last bit may decide a result.
};

// Whether a user tells NaN, infinity or the sign of zero from other values.
enum class Test : uint8_t {
  none,
  bound,  // `max(x / w, 0.0)` makes a number of the NaN that the division may give.
  order,  // `length(n) > 0.5` is false for such a NaN, and `x - x < 1.0` for an infinite `x` too.
  kind,   // As `isnan` and `==` do.
};

// By what the result needs. If that is its bits, so it is for every operand.
struct OperandNeed {
  Need if_absolute = Need::bits, if_sign = Need::bits, if_relative = Need::bits;
  Test test = Test::none;
  bool needs_bits_below = false;  // Of the operand's own operands.
};

class FloatNeeds {
 public:
  FloatNeeds(const Module& module, const Body& body) : module_(module), body_(body), facts_(module, body) {}

  // For arithmetic and carried instructions.
  OperandNeed of_operand(const Inst& inst, size_t operand);
  // The flags of `flag::kTolerances` that an arithmetic instruction gets.
  Flags tolerance(const Inst& inst, Need need, Test test);

 private:
  // Of the lanes that are constant and not zero. With none, `least` is infinite and `most` is zero.
  struct Sizes {
    double least, most;
  };

  // What shows in how a value is computed.
  struct Origins {
    bool is_extreme = false;  // A constant suggests that it is no plain factor: `inversesqrt(max(d, 1e-30))`.
    bool is_rounded = false;  // It has a rounding error of the size of its terms, on all but a few inputs.
  };

  bool is_constant(Value value) const { return body_[value].op == Op::constant; }
  const Inst& unswizzled(Value value) const;
  Sizes constant_sizes(Value value) const;
  Sizes offset_sizes(const Inst& sum) const;
  FloatFacts facts(Value value) { return facts_.floating(value); }
  int sign_of(Value value);
  int sign_of_product(const Inst& inst);
  bool is_narrow(const Inst& inst) const;
  Origins origins(Value value);
  Origins find_origins(Value value) const;
  bool is_in_range(const Inst& inst);

  bool may_cancel(const Inst& sum);
  bool has_large_offset(const Inst& sum) const;
  bool is_difference(const Inst& sum);
  double inexact_factor(Value value) const;
  bool is_difference_of_points(const Inst& sum) const;
  bool has_rounded_term(const Inst& sum);
  bool may_reorder(const Inst& sum, Need need);

  OperandNeed by_op(const Inst& inst, size_t operand);
  OperandNeed of_term(const Inst& sum);
  OperandNeed of_compared(Value value, Value other) const;
  OperandNeed of_carried(const Inst& inst) const;

  const Module& module_;
  const Body& body_;
  ValueFacts facts_;
  Table<Value, Origins> origins_;  // Filled in order, as far as it has been asked for.
};

}  // namespace satura
