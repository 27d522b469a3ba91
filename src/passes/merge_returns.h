// Turns a function's returns into exits from one block. No walk may follow, since it would undo that.
#pragma once

#include "ir/module.h"

namespace satura {

// Leaves the function one return at most.
void merge_returns(Module& module, FunctionId id);

// A driver that inlines a function keeps a flag for "has returned", and tests it after each early return.
// Exits are plain jumps, unless they leave a loop or a switch.
bool has_costly_returns(const Module& module, const Function& function);

}  // namespace satura
