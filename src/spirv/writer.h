#pragma once

#include <cstdint>
#include <vector>

#include "ir/liveness.h"

namespace satura {

// Emits each instruction where it stands, so the code must be placed and its exits lowered: see
// `write_spirv`. It changes no function, and only adds the types and constants that the encoding needs.
// Throws Unsupported.
std::vector<uint32_t> write_placed(Module& module, Unused unused);

}  // namespace satura
