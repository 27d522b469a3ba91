// Which instructions a function needs: its effects, and whatever they depend on for data or control.
#pragma once

#include "ir/module.h"

namespace satura {

// Zero for what is dead. The params of a marker are live one by one, so an argument of a live edge may be
// dead. A construct is live if its opening marker is, and then so are its other markers and its terminators.
// A store to a local is live only if something else uses that local.
using Liveness = Table<Value, uint16_t>;

constexpr uint16_t kAllLanes = 0xffff;

Liveness find_live(const Module& module, const Body& body);
// The same lane by lane, with a bit for each. An argument of a live swizzle may be dead too.
Liveness find_live_lanes(const Module& module, const Body& body);

// Of the live instructions, those that are not leaves.
uint32_t count_live(const Module& module, const Body& body);

// The params that take the arguments of a marker or terminator. Empty if they go anywhere else.
HandleRange<Value> edge_params(const Body& body, Value edge);

// Whether the instruction does more than give a result. Not for markers and terminators.
inline bool has_side_effect(const Module& module, const Inst& inst) {
  switch (inst.op) {
    case Op::store: return true;
    case Op::call: return module.functions[inst.callee()].effect == Effect::unknown;
    case Op::load: return inst.flags.has(flag::kOrdered);
    case Op::carried: return module.forms[inst.form()].effect == Effect::unknown;
    default: return false;
  }
}

}  // namespace satura
