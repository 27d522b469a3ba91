// The part of a function that one search works on.
#pragma once

#include <vector>

#include "egraph/sources.h"
#include "ir/module.h"

namespace satura {

struct Focus {
  std::vector<Value> values;        // The computed values that it needs, each after its operands.
  std::vector<Value> roots;         // What the rest of the function takes from them.
  Table<Value, uint8_t> is_locked;  // Keeps its form.
};

// Whether the search sees how the value comes from its operands. All other values are its leaves.
inline bool is_computed(const Module& module, const Body& body, Value value) {
  const Inst& inst = body[value];
  if (inst.is_pinned()) return false;
  switch (inst.op) {
    case Op::swizzle: return inst.arg_count <= kMaxArity;
    case Op::construct:
      return module.types[inst.type].kind == TypeKind::matrix && inst.arg_count <= kMaxArity;
    case Op::extract: return module.types[body[inst.arg(0)].type].kind == TypeKind::matrix;
    default: return is_arithmetic(inst.op) && module.types[inst.type].sort != Sort::none;
  }
}

// What the function stores to `Position`.
std::vector<Value> find_positions(const Module& module, const Body& body);

// What feeds these values, as if nothing else used it, in an order that follows from their own expressions.
Focus focus_on(const Module& module, const Body& body, const Sources& sources,
               std::span<const Value> results);
// All that is live. What feeds `settled` is locked.
Focus focus_on_all(const Module& module, const Body& body, const Sources& sources,
                   std::span<const Value> settled);

}  // namespace satura
