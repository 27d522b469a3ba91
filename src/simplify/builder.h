// Adds instructions to a body, and folds, rewrites and shares them as it goes.
#pragma once

#include <span>

#include "ir/module.h"
#include "rules/licence.h"
#include "rules/rulebook.h"
#include "simplify/instruction_set.h"
#include "simplify/rewrite.h"

namespace satura {

class Builder {
 public:
  Builder(Module& module, Body& body, size_t expected_size, Rulebook& rules,
          Sharing sharing = Sharing::across_flags);

  // For what depends on its arguments alone: leaves, moves, accesses, arithmetic, loads of memory that
  // never changes, and carried instructions that are `kShareable`. Returns a visible value that computes the
  // same, old or new. Loads and arithmetic are pinned here if they need their guard.
  Value build(Inst inst, std::span<const Value> args);
  Value build(const Inst& inst, std::initializer_list<Value> args = {}) {
    return build(inst, std::span(args.begin(), args.size()));
  }
  // A `constant`, `undef` or `global`, whichever fits. Integer constants become signless.
  Value leaf(Global global);
  Value undef(Type type);
  // A numeric constant. Lanes past the type's own are ignored.
  Value constant(Type type, std::span<const uint64_t> lanes);
  // `count` lanes of a scalar or vector.
  Value swizzle(Value source, LaneMap lanes, uint32_t count, Origin origin = {});

  // Adds the instruction as it is: for markers, params, terminators and effects.
  Value append(const Inst& inst, std::span<const Value> args = {}) { return set_.append(inst, args); }
  // Like `build` for an instruction that is already as simple as it gets.
  Value share(const Inst& inst, std::span<const Value> args);

  // Pinned values that were added since `scope()` go out of sight at `close_scope`, with all that uses them.
  size_t scope() const { return set_.scope(); }
  void close_scope(size_t scope) { set_.close_scope(scope); }
  bool is_visible(Value value) const { return set_.is_visible(value); }

  Module& module() const { return module_; }
  const Body& body() const { return body_; }
  const TypeInfo& type_of(Value value) const { return module_.types[body_[value].type]; }
  Rulebook& rules() const { return rules_; }
  ValueFacts& facts() { return facts_; }
  const Licence& licence() const { return licence_; }
  InstructionSet& instruction_set() { return set_; }

 private:
  Value simplify(const Inst& inst);
  Value arithmetic(Inst inst);
  Value access(Inst inst);
  void set_guard(Inst& inst) const;

  Module& module_;
  Body& body_;
  Rulebook& rules_;
  Licence licence_;
  InstructionSet set_;
  ValueFacts facts_;
  Rewriter rewriter_;
};

}  // namespace satura
