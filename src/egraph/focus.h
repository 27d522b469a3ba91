// The part of a function that the search works on.
#pragma once

#include <vector>

#include "ir/module.h"

namespace satura {

struct Focus {
  std::vector<Value> values;  // The computed values that are live, each after its operands.
  std::vector<Value> roots;   // What the rest of the function takes from them.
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

Focus find_focus(const Module& module, const Body& body);

}  // namespace satura
