// Lays a function's regions out as basic blocks, and has the values written into them.
#pragma once

#include "spirv/write/values.h"

namespace satura {

// Every exit must be legal. The code starts inside the block labelled `entry`.
void write_control_flow(const Module& module, const Body& body, const Constructs& constructs,
                        const Selection& selection, Declarations& declarations, ValueWriter& values,
                        uint32_t entry);

}  // namespace satura
