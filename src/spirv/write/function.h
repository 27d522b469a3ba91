#pragma once

#include "spirv/write/declarations.h"
#include "spirv/write/move_modes.h"
#include "spirv/writer.h"

namespace satura {

// Appends the function to `out`. Its body may change, to make every exit legal.
void write_function(Module& module, FunctionId id, Unused unused, MoveModes move_modes,
                    Declarations& declarations, Words& out);

}  // namespace satura
