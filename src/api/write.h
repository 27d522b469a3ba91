#pragma once

#include <cstdint>
#include <vector>

#include "ir/liveness.h"

namespace satura {

// Places the code that the pipeline has not placed, lowers the exits that SPIR-V lacks, verifies the result,
// and writes it. Throws Unsupported and InternalError.
std::vector<uint32_t> write_spirv(Module& module, Unused unused);

}  // namespace satura
