// Random values for one function. Most are built from the values that are in sight, so that code has long
// chains and much to share, and most are defined for all inputs.
#pragma once

#include <span>
#include <vector>

#include "ir/module.h"
#include "rules/rule.h"
#include "tests/support/choices.h"

namespace satura::test {

enum class Floats : uint8_t { none, precise, free, mixed };

// A branch on a relaxed value leaves nothing to compare at 16 bits, so some programs have only a few.
enum class Precision : uint8_t { full, few_relaxed, many_relaxed };

// What all functions of a program draw from.
struct Palette {
  Floats floats = Floats::none;
  Precision precision = Precision::full;
  bool has_volatile = false;
  std::vector<Type> numbers;     // Scalars and vectors. The first is i32.
  std::vector<Type> aggregates;  // Without a layout.
};

class RandomValues {
 public:
  RandomValues(Module& module, Body& body, Choices& choices, const Palette& palette)
      : module_(module), body_(body), choices_(choices), palette_(palette) {}

  // Appends the instruction, and keeps its result in sight for as long as the IR does.
  Value add(const Inst& inst, std::span<const Value> args);
  Value add(const Inst& inst, std::initializer_list<Value> args = {}) { return add(inst, std::span(args)); }
  void open_region() { ++depth_; }
  void close_region();

  // Nothing is done to keep the operands within the op's domain. `wanted` is as for `result_type`.
  Value apply(Op op, std::initializer_list<Value> args, Type wanted = {});
  Value splat(Type type, double number);

  Type any_type();
  Value pick(Type type);
  std::vector<Value> pick(std::span<const Type> types);
  Value condition();
  // An integer in [0, bound).
  Value index(uint32_t bound);
  Value latest_number();
  Value convert(Value number, Type type);
  // A vector whose lanes are computed one by one, mostly by one op, from that and other values.
  Value lane_by_lane(Value integer);
  // Adds an expression.
  void grow();

  const TypeInfo& type_of(Value value) const { return module_.types[body_[value].type]; }

 private:
  struct Visible {
    Value value;
    uint32_t depth = 0;
  };

  Value apply(Op op, std::span<const Value> args, Type wanted);
  Flags flags_for(Op op, const TypeInfo& operand, const TypeInfo& result);
  Flags precision_for(const TypeInfo& result);
  Value constant(Type type);
  Value with_lanes(Value value, uint32_t lanes);
  Value shuffle(Type type);
  Value take_apart();
  bool choose_types(Op op, Type& result, std::vector<Type>& operands);
  Value compute(Op op, Type type, std::vector<Value> args);
  Value any_arithmetic();
  Value instantiate(std::span<const Term> pattern, size_t term, Type type, std::vector<Value>& bound);

  Module& module_;
  Body& body_;
  Choices& choices_;
  const Palette& palette_;
  std::vector<Visible> visible_;
  Table<Value, uint32_t> depths_;
  uint32_t depth_ = 0;
  Value last_condition_;
};

}  // namespace satura::test
