// Runs one invocation of a function.
#pragma once

#include <cstdint>

#include "eval/inputs.h"
#include "eval/trace.h"
#include "ir/module.h"

namespace satura {

// The module must be verified. A step is one instruction, or one scalar that an instruction moves. Arguments
// are drawn from the inputs, and a result is written to the place "result". Throws Unsupported if a value
// is too large to hold.
Trace interpret(const Module& module, FunctionId function, const Inputs& inputs, uint64_t most_steps);

}  // namespace satura
