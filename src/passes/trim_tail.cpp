#include "passes/trim_tail.h"

#include <utility>

namespace satura {

bool trim_tail(const Module& module, Function& function) {
  Body& body = function.body;
  if (module.types[function.result].kind != TypeKind::void_) return false;
  Value first_idle;
  Value construct;
  for (Value value = body.values().past().previous(); value; value = value.previous()) {
    const Inst& inst = body[value];
    if (module.declared_effects(inst).has_any(effect::kObservable)) break;
    if (inst.op == Op::end && !construct) construct = inst.link();
    if (value == construct) first_idle = std::exchange(construct, {});
  }
  if (!first_idle) return false;
  for (const Value value : HandleRange(first_idle, body.values().past())) body.edit(value) = {};
  body.add({.op = Op::return_});
  return true;
}

}  // namespace satura
