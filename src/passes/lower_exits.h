// SPIR-V can leave only the innermost loop or switch. An exit that goes further becomes an exit from the
// construct in its way, with a flag that sends it on from there. Invocations join where they did before.
#pragma once

#include "ir/module.h"

namespace satura {

// False if every exit was legal as it stood.
bool lower_exits(Module& module, Body& body);

}  // namespace satura
