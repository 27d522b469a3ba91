// `satura batch`: optimizes every module under a folder, on all cores.
#pragma once

#include "common/arguments.h"

namespace satura::tool {

// Returns the exit status.
int run(BatchCommand command);

}  // namespace satura::tool
