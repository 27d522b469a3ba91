#include "analysis/variable_uses.h"

#include "analysis/pointers.h"
#include "ir/memory_operands.h"

namespace satura {

std::vector<VariableUses> find_variable_uses(const Module& module, const Body& body,
                                             bool (*is_wanted)(const Module&, const Inst&)) {
  std::vector<VariableUses> variables;
  Table<Value, Handle<VariableUses>> pointed_into;
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    if ((inst.op == Op::variable || inst.op == Op::global) && is_wanted(module, inst)) {
      if (variables.empty()) pointed_into = Table<Value, Handle<VariableUses>>(body.size());
      pointed_into[value] = Handle<VariableUses>(variables.size());
      variables.push_back({.root = value, .escapes = inst.flags.has(flag::kOrdered)});
    }
    if (variables.empty() || is_arithmetic(inst.op)) continue;
    if (inst.op == Op::access || inst.op == Op::copy) {
      pointed_into[value] = pointed_into[inst.arg(0)];
      continue;
    }
    for (size_t i = 0; i < inst.arg_count; ++i) {
      if (!pointed_into[inst.arg(i)]) continue;
      VariableUses& uses = variables[pointed_into[inst.arg(i)].index];
      if (escapes_through(module, inst, i)) {
        uses.escapes = true;
        if (i == 0 && only_publishes(module, inst)) {
          uses.published.push_back(value);
        } else {
          uses.escapes_otherwise = true;
        }
      } else if (inst.op == Op::load || inst.op == Op::store) {
        (inst.op == Op::load ? uses.loads : uses.stores).push_back(value);
      }
    }
  }
  return variables;
}

SmallVector<Value> path_of(const Body& body, Value pointer) {
  SmallVector<Value> path;
  for (; body[pointer].op == Op::access || body[pointer].op == Op::copy; pointer = body[pointer].arg(0)) {
    const std::span<const Value> indices = indices_of(body[pointer]);
    path.insert(path.begin(), indices.begin(), indices.end());
  }
  return path;
}

}  // namespace satura
