// Runs a function.
#pragma once

#include <cstdint>
#include <vector>

#include "check/inputs.h"
#include "check/trace.h"
#include "ir/module.h"

namespace satura {

// The module must be verified. A step is one instruction, or one scalar that an instruction moves. Arguments
// are drawn from the inputs, and a result is written to the place "result". Throws Unsupported if a value
// is too large to hold.
Trace interpret(const Module& module, FunctionId function, const Inputs& inputs, uint64_t most_steps);

// The same for invocations that meet at subgroup operations and derivatives, and reconverge as early as they
// can. Each has its own view of memory. If one does not finish, the others stop where they are.
std::vector<Trace> interpret_together(const Module& module, FunctionId function, const Inputs& inputs,
                                      uint64_t most_steps, uint32_t invocations);

}  // namespace satura
