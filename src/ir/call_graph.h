#pragma once

#include <vector>

#include "ir/module.h"

namespace satura {

// The functions that are not removed, each after all that it calls or names. Throws InvalidInput on
// recursion.
std::vector<FunctionId> callees_first(const Module& module);

// Calls `visit(callee, is_call)` for each function that the instruction calls or merely names.
template <class Visit>
void for_each_callee(const Module& module, const Inst& inst, Visit visit) {
  if (inst.op == Op::call) visit(inst.callee(), true);
  if (inst.op != Op::carried) return;
  for (const Operand& operand : module.forms[inst.form()].inst.operands) {
    if (operand.kind == Operand::Kind::function) visit(FunctionId(operand.word), false);
  }
}

}  // namespace satura
