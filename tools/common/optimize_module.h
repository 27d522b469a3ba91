// One module through the optimizer, with the checks and the reports that the flags ask for.
#pragma once

#include <cstdint>
#include <span>

#include "common/optimizer_flags.h"

namespace satura::tool {

// Throws if the Khronos validator objects, or cannot be run.
Result optimize_module(std::span<const uint32_t> words, const OptimizerFlags& flags);

}  // namespace satura::tool
