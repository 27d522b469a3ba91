// Sends the calls of a function to an earlier one with the same code. Names and lines may differ.
#pragma once

#include "passes/call_plan.h"

namespace satura {

// If it returns true, the calls must be counted again.
bool merge_equal_functions(Module& module, const CallPlan& plan);

}  // namespace satura
