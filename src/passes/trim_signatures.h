// Takes from each function the parameters that it does not use or that every call gives the same constant or
// variable, and a result that no call uses.
#pragma once

#include <vector>

#include "passes/call_plan.h"

namespace satura {

// Returns the functions that changed, callers included, in order.
std::vector<FunctionId> trim_signatures(Module& module, const CallPlan& plan);

}  // namespace satura
