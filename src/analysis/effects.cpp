#include "analysis/effects.h"

#include "analysis/pointers.h"
#include "ir/scalar.h"

namespace satura {
namespace {

bool is_safe_divisor(const Module& module, const Body& body, Value divisor, bool is_signed) {
  for (uint32_t lane = 0; lane < module.types[body[divisor].type].lanes; ++lane) {
    const Scalar scalar(module, body, divisor, lane);
    // The least integer over -1 overflows.
    if (!scalar.is_constant() || scalar.as_int() == 0 || (is_signed && scalar.as_int() == -1)) return false;
  }
  return true;
}

Effects effects_of_load(const Module& module, const Body& body, const Inst& load, Effects declared) {
  if (load.flags.has(flag::kOrdered) || !is_read_only(module, body, load.arg(0))) return declared;
  return can_load_anywhere(module, body, load.arg(0)) ? Effects() : effect::kTraps;
}

}  // namespace

Effects narrow_effects(const Module& module, const Body& body, const Inst& inst, Effects declared) {
  switch (inst.op) {
    case Op::udiv:
    case Op::umod: return is_safe_divisor(module, body, inst.arg(1), false) ? Effects() : declared;
    case Op::sdiv:
    case Op::srem:
    case Op::smod: return is_safe_divisor(module, body, inst.arg(1), true) ? Effects() : declared;
    case Op::access: return is_safe_access(module, body, inst) ? Effects() : declared;
    case Op::load: return effects_of_load(module, body, inst, declared);
    default: return declared;
  }
}

Effects find_effects(const Module& module, const Function& function) {
  const Body& body = function.body;
  Effects effects;
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    const bool is_plain_access =
        (inst.op == Op::load || inst.op == Op::store) && !inst.flags.has(flag::kOrdered);
    const bool is_local = is_plain_access && body[root_of(body, inst.arg(0))].op == Op::variable;
    effects |= is_local ? effect::kTraps : effects_of(module, body, inst);
  }
  return effects - effect::kDebug;
}

}  // namespace satura
