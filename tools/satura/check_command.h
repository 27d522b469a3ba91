// `satura check`, for two files or two folders.
#pragma once

#include "satura/commands.h"

namespace satura::tool {

// Returns the exit status.
int run(const CheckCommand& command);

}  // namespace satura::tool
