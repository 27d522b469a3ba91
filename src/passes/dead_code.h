// Passes leave dead code behind, and the writer skips it. This removes it, for those who read the IR.
#pragma once

#include "ir/module.h"

namespace satura {

void remove_dead_code(Module& module);

}  // namespace satura
