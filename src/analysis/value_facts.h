// What is known of the values of a body, which may still be growing. A value's facts hold for all its lanes,
// and wherever it is visible. They are worked out when first asked for, and once only.
//
// A relaxed instruction may cut its operands and its result to 16 bits, and its facts hold either way.
#pragma once

#include <vector>

#include "analysis/float_facts.h"
#include "analysis/integer_facts.h"
#include "eval/numbers.h"
#include "ir/module.h"

namespace satura {

class ValueFacts {
 public:
  ValueFacts(const Module& module, const Body& body) : module_(module), body_(body) {}

  // Of the first `count` lanes in `lanes`.
  IntegerFacts<Word> integer(Value value, LaneMap lanes, uint32_t count);
  FloatFacts floating(Value value, LaneMap lanes, uint32_t count);
  // Of all lanes. Valid until the next question.
  const FloatFacts& floating(Value value);

  // For a value whose instruction says nothing, before anything is asked of its users.
  void assume(Value value, const IntegerFacts<Word>& facts);
  void assume(Value value, const FloatFacts& facts);

  // For integers. The first takes on what is known of an equal value, and the second what is now known of
  // its operands. Each returns whether that is news.
  bool learn_from(Value value, Value equal);
  bool derive_again(Value value);
  bool has_learnt() const { return has_learnt_; }

 private:
  bool narrow(Value value, const IntegerFacts<Word>& facts);
  bool is_known(Value value) const { return slots_.contains(value) && slots_[value] != 0; }
  std::span<const Value> sources(const Inst& inst) const;
  void work_out(Value value);
  IntegerFacts<Word> derive_integer(const Inst& inst) const;
  FloatFacts derive_float(const Inst& inst) const;

  // These need the value to have been worked out.
  IntegerFacts<Word> integer_lanes(Value value, LaneMap lanes, uint32_t count) const;
  FloatFacts float_lanes(Value value, LaneMap lanes, uint32_t count) const;
  const IntegerFacts<Word>& whole_integer(Value value) const { return integers_[slots_[value] - 1]; }
  const FloatFacts& whole_float(Value value) const { return floats_[slots_[value] - 1]; }

  const Module& module_;
  const Body& body_;
  Table<Value, uint32_t> slots_;  // One more than the position in the list for the value's sort.
  std::vector<IntegerFacts<Word>> integers_;
  std::vector<FloatFacts> floats_;
  std::vector<Value> work_;
  bool has_learnt_ = false;
};

}  // namespace satura
