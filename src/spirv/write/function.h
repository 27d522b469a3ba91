#pragma once

#include "spirv/write/declarations.h"
#include "spirv/writer.h"

namespace satura {

// Appends the function to `out`. Its body may change, to make every exit legal.
void write_function(Module& module, FunctionId id, Unused unused, Declarations& declarations, Words& out);

}  // namespace satura
