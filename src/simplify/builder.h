// Adds instructions to a body, and folds, rewrites and shares them as it goes.
#pragma once

#include <span>

#include "ir/module.h"

namespace satura {

class Builder {
 public:
  Builder(Module& module, Body& body, size_t expected_size);

  // For what depends on its arguments alone: leaves, moves, accesses, arithmetic, loads of memory that
  // never changes, and pure or guarded carried instructions. Returns a visible value that computes the
  // same, old or new. An op that can trap is guarded here, unless its operands show that it is safe.
  Value build(Inst inst, std::span<const Value> args);
  Value build(const Inst& inst, std::initializer_list<Value> args = {});
  // A `constant`, `undef` or `global`, whichever fits. Integer constants become signless.
  Value leaf(Global global);
  Value undef(Type type);

  // Adds the instruction as it is: for markers, params, terminators and effects.
  Value append(const Inst& inst, std::span<const Value> args = {});

  // Pinned values that were added since `scope()` go out of sight at `close_scope`, with all that uses them.
  size_t scope() const;
  void close_scope(size_t scope);
  bool is_visible(Value value) const;
};

}  // namespace satura
