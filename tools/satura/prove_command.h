#pragma once

#include "satura/commands.h"

namespace satura::tool {

// Returns the exit status.
int run(const ProveCommand& command);

}  // namespace satura::tool
