// What an instruction does, given its operands, and so where it may run. Every pass asks here.
#pragma once

#include "ir/module.h"
#include "ir/opaque_types.h"

namespace satura {

// For `effects_of`, and an instruction whose declared effects are not empty.
Effects narrow_effects(const Module& module, const Body& body, const Inst& inst, Effects declared);

// Its declared effects, less those that its operands rule out: a division by 3 cannot trap, and a uniform
// never changes. `inst` need not be in the body, but its arguments are.
inline Effects effects_of(const Module& module, const Body& body, const Inst& inst) {
  const Effects declared = module.declared_effects(inst);
  return declared.empty() ? declared : narrow_effects(module, body, inst, declared);
}

// Whether it may run where the program would not have run it.
inline bool can_speculate(const Module& module, const Body& body, const Inst& inst) {
  return !has(inst.op, kPinned) && effects_of(module, body, inst).empty();
}

// Whether placement makes it again at its uses: SPIR-V wants an image or a sampler loaded in the block that
// uses it, and an access chain that may be out of bounds is safe only under its user's guard.
inline bool is_rematerialized(const Module& module, const Body& body, const Inst& inst) {
  if (inst.op == Op::access) return !can_speculate(module, body, inst);
  return !has(inst.op, kArithmetic | kPinned) && !is_leaf(inst.op) && inst.type &&
         is_handle(module.types[inst.type]) && effects_of(module, body, inst).has_only(effect::kTraps);
}

// Whether it must be pinned where it stands. What does not is free to float.
inline bool needs_guard(const Module& module, const Body& body, const Inst& inst) {
  return !can_speculate(module, body, inst) && !is_rematerialized(module, body, inst);
}

// Whether it is pinned for its guard alone, and so may move up to any place from which it is sure to be
// reached.
inline bool is_merely_guarded(const Module& module, const Body& body, const Inst& inst) {
  return (inst.flags.has(flag::kGuarded) || inst.op == Op::call) &&
         effects_of(module, body, inst).has_only(effect::kShareable);
}

// What a call to the function does, from what its callees are known to do.
Effects find_effects(const Module& module, const Function& function);

}  // namespace satura
