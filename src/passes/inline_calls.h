// Copies callees into a function, and theirs in turn. An early return becomes an exit from a block.
#pragma once

#include "passes/call_plan.h"

namespace satura {

// Also passes by value what the plan says, both to this function and from it.
void inline_calls(Module& module, FunctionId id, const CallPlan& plan);

}  // namespace satura
