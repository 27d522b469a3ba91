// A rule at one choice of types, as straight-line IR that a solver and the interpreter can both read.
#pragma once

#include <string>
#include <vector>

#include "ir/module.h"
#include "rules/rule.h"

namespace satura {

struct Instance {
  // What the pattern binds.
  struct Input {
    Value param;
    std::string_view name;
    bool is_constant = false;
  };
  // A call of a builtin, whose answer is a param.
  struct Question {
    Value answer;
    Builtin asked;
    Value first, second;
  };

  bool is_matched(Value value) const { return value <= pattern; }
  // Computed by the optimizer, not by the device.
  bool is_folded(Value value) const { return folded[value] != 0; }

  Body body;  // The pattern comes first.
  Value pattern, replacement, condition;
  Flags freedoms;  // Those that the rule names, if the pattern has an instruction that must grant them.
  std::vector<Input> inputs;
  std::vector<Question> questions;
  std::vector<Value> new_constants;  // The rule fires only if they are defined.
  bool has_defined_inputs = false;   // NIR has no undefined value that spreads.
  bool reuses_matched_op = false;
  bool only_moves_floats = false;  // The pattern's root computes nothing with them.
  Table<Value, uint8_t> folded;
};

// A module with every numeric type, to hold instances.
Module module_for_instances();

// Whose meaning the ops have.
enum class Dialect : uint8_t { spirv, nir };

// One for each choice of widths and shapes at which the rule can fire, the narrowest first. A rule that
// treats all lanes alike gets `plain_lanes` of them.
std::vector<Instance> instances_of(Module& module, const RuleTables& tables, const Rule& rule,
                                   uint32_t plain_lanes = 1, Dialect dialect = Dialect::spirv);

// Such as "a: i32, n: i8".
std::string describe_types(const Module& module, const Instance& instance);

}  // namespace satura
