#include "analysis/function_effect.h"

#include <algorithm>

#include "analysis/pointers.h"

namespace satura {
namespace {

Effect effect_of(const Module& module, const Body& body, const Inst& inst) {
  switch (inst.op) {
    case Op::load:
    case Op::store:
      if (inst.flags.has(flag::kOrdered)) return Effect::unknown;
      if (body[root_of(body, inst.arg(0))].op == Op::variable) return Effect::pure;
      if (inst.op == Op::store) return Effect::unknown;
      return is_read_only(module, body, inst.arg(0)) ? Effect::guarded : Effect::reads;
    case Op::call: return module.functions[inst.callee()].effect;
    case Op::carried: {
      const Effect effect = module.forms[inst.form()].effect;
      return effect == Effect::debug ? Effect::pure : effect;
    }
    case Op::discard:
    case Op::halt: return Effect::unknown;
    default: return Effect::pure;
  }
}

}  // namespace

Effect find_effect(const Module& module, const Function& function) {
  Effect effect = Effect::guarded;
  for (const Value value : function.body.values())
    effect = std::max(effect, effect_of(module, function.body, function.body[value]));
  return effect;
}

}  // namespace satura
