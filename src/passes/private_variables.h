// A private variable that only entry points use lives for one run of one function, like a local.
#pragma once

#include <vector>

#include "passes/call_plan.h"

namespace satura {

// Those of one entry point, in order. All its calls that are to be inlined must have been.
std::vector<Global> find_owned_privates(const Module& module, FunctionId id, const CallPlan& plan);

}  // namespace satura
