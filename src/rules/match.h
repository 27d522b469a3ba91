// What a pattern matched, and the constants that follow from it.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "analysis/value_facts.h"
#include "ir/module.h"
#include "rules/rule.h"

namespace satura {

// Some lanes of a value, in any order: a swizzle that need not exist.
struct View {
  static View whole(Value value, uint32_t count) { return {value, count, LaneMap::identity(count)}; }
  bool is_uniform() const { return lanes == LaneMap::splat(lanes[0], count); }

  Value value;
  uint32_t count = 0;
  LaneMap lanes;
};

struct Match {
  const Rule* rule = nullptr;
  std::span<const Term> terms;
  Flags flags;  // What all the matched instructions allow.
  // For each pattern term. The root's view names no value, since it may not exist yet.
  std::array<View, kMaxPatternTerms> views;
  std::array<const TypeInfo*, kMaxPatternTerms> types{};
};

struct Constant {
  Type type;
  Lanes lanes;
};

// Evaluates the constant terms of a matched rule with the folder's own arithmetic.
class TermEvaluator {
 public:
  TermEvaluator(Module& module, const Body& body, ValueFacts& facts, const Match& match)
      : module_(module), body_(body), facts_(facts), match_(match) {}

  bool condition_holds() const;
  // False if a lane is undefined or a literal does not fit its type. In a replacement, also if a step of the
  // computation comes near overflow or underflow.
  bool evaluate(uint8_t term, Constant& result) const;
  // The type of a term of the condition or replacement.
  Type type_of(const Term& term, uint32_t lanes) const;

 private:
  bool evaluate_op(const Term& term, Constant& result) const;
  bool evaluate_moves(const Term& term, Constant& result) const;
  bool evaluate_builtin(const Term& term, Constant& result) const;
  uint64_t ask_analyses(Builtin question, const View& view, const TypeInfo& type) const;
  bool is_all(const Constant& truth, bool wanted) const;

  Module& module_;
  const Body& body_;
  ValueFacts& facts_;
  const Match& match_;
};

// What a builtin says of one lane. Only those that take two operands read `b`.
uint64_t answer_for_constants(Builtin question, const TypeInfo& type, uint64_t a, uint64_t b);

// The `literal_bit` of each lane of a constant.
Signature literal_bits(const Module& module, const Inst& constant);

// False if the type cannot hold an integer literal, be it read as signed or as unsigned.
bool encode_literal(const Term& literal, uint32_t bits, uint64_t& word);

// A rule may convert between widths that turn out to be the same.
inline bool is_conversion_to_itself(Op op, const TypeInfo& operand, Type result_scalar) {
  return has(op, kResizes) && operand.scalar == result_scalar;
}

// The result type of an op in a rule, where a scalar operand stands for as many lanes as the others have.
// It widens `operands` to match, and gives none if they do not fit.
Type broadcast_operands(Types& types, Op op, std::span<Type> operands, Type result_scalar);

}  // namespace satura
