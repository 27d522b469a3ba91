// Which instructions a function needs: its effects, and whatever they depend on for data or control.
#pragma once

#include "ir/module.h"

namespace satura {

// The params of a marker are live one by one, so an argument of a live edge may be dead. A construct is
// live if its opening marker is, and then so are its other markers and its terminators.
using Liveness = Table<Value, uint8_t>;

Liveness find_live(const Module& module, const Body& body);

// The params that take the arguments of a marker or terminator. Empty if they go anywhere else.
HandleRange<Value> edge_params(const Body& body, Value edge);

// Whether the instruction must stay although nothing uses its result. Not for markers and terminators.
bool has_side_effect(const Module& module, const Inst& inst);

}  // namespace satura
