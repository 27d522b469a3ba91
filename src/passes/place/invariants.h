// Loop-invariant code motion, within a budget of registers for each loop.
#pragma once

#include "analysis/effects.h"
#include "passes/place/place.h"

namespace satura {

// For each value that is to leave a loop, the outermost loop that it leaves.
Table<Value, Value> find_invariants(Module& module, const Body& body, const Liveness& live,
                                    const RegionTree& regions, Motion motion);

// Whether it takes the GPU any time. The rest cost nothing, or follow their users.
inline bool is_work(const Module& module, const Inst& inst) {
  if (is_arithmetic(inst.op)) return info(inst.op).cost != kFree;
  return inst.op == Op::load && module.types[inst.type].sort != Sort::none;
}

// Drivers read a uniform or an input again where it is needed, so it holds no register in between.
inline bool is_reloadable(const Module& module, const Body& body, const Inst& inst) {
  return inst.op == Op::load && effects_of(module, body, inst).has_only(effect::kTraps);
}

}  // namespace satura
