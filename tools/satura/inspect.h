// The commands that look into modules. Each returns the exit status.
#pragma once

#include "satura/commands.h"

namespace satura::tool {

int run(const PrintCommand& command);
int run(const ExplainCommand& command);

}  // namespace satura::tool
