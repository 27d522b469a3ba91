// Writes the two sides of a change as formulas in GLSL. Each goes down to the values that both use.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "ir/module.h"

namespace satura {

class Phrasing {
 public:
  // `stand_in` gives the form that a value takes on the new side.
  Phrasing(
      const Module& module, const Body& body, const Inst& root, Value replacement,
      std::function<Value(Value)> stand_in = [](Value value) { return value; });

  const std::string& before() const { return before_; }
  const std::string& after() const { return after_; }
  // "%1 = a + b", for the operands that are too long to repeat.
  const std::vector<std::string>& legend() const { return legend_; }
  // By the op table, in plain instructions, if nothing else needs what the old side alone computes.
  double saved() const { return saved_; }

  // Whether the formulas give the value by its name.
  bool is_operand(Value value) const;
  // That name: the source's, or else a short formula, or else a number.
  std::string name_of(Value value) { return operand(value, 0); }
  // The op alone.
  std::string symbol_of(const Inst& inst) const;

 private:
  enum class Side : uint8_t { before, after };

  void find_common(const Inst& root, Value replacement);
  void write_sides(const Inst& root, Value replacement);
  std::string formula(Value value, Side side, int outer_rank);
  std::string formula(const Inst& inst, Side side, int outer_rank);
  std::string swizzle(const Inst& inst, Side side, int outer_rank);
  std::string operand(Value value, int outer_rank);
  std::string source_name(Value value);
  std::string call(const Inst& inst);
  std::string path_of(Value pointer);
  std::string constant(const GlobalInfo& info) const;

  const Module& module_;
  const Body& body_;
  std::function<Value(Value)> stand_in_;
  std::set<Value> common_, priced_;
  std::map<Value, std::string> letters_;
  std::map<std::string, std::vector<Value>> namesakes_;
  uint32_t room_ = 0;
  bool spells_glsl_ = true, is_in_name_ = false;
  double saved_ = 0;
  std::string before_, after_;
  std::vector<std::string> legend_;
};

}  // namespace satura
