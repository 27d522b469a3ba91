// `satura batch`: optimizes every module under a folder, on all cores.
#pragma once

#include "satura/commands.h"

namespace satura::tool {

// Returns the exit status.
int run(const BatchCommand& command);

}  // namespace satura::tool
