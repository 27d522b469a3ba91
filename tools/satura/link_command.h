#pragma once

#include "satura/commands.h"

namespace satura::tool {

int run(const LinkCommand& command);

}  // namespace satura::tool
