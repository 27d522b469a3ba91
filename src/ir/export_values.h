// SPIR-V lets a value be used wherever its definition dominates, as after the loop that computes it. The
// IR wants such a value to leave each construct as a result.
#pragma once

#include "ir/module.h"

namespace satura {

// Adds those results. Returns for each instruction the one that it stems from, or nothing if the body is
// unchanged. Throws InvalidInstruction where a definition does not dominate a use.
Table<Value, Value> export_values(Module& module, FunctionId function);

}  // namespace satura
