// One module through the optimizer, with the checks and the reports that the flags ask for.
#pragma once

#include <string>
#include <string_view>

#include "common/optimizer_flags.h"

namespace satura::tool {

// Takes SPIR-V or IR text, and `place` names it. Throws if the Khronos validator objects or cannot be run, or
// if --check finds a difference.
Result optimize_module(std::string_view bytes, const std::string& place, const OptimizerFlags& flags);

}  // namespace satura::tool
