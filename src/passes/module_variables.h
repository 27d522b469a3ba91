// Private and workgroup variables, which only this module's code can see. Stores go if nothing reads the
// variable, and a private one that is only given constants holds them from the start.
#pragma once

#include <vector>

#include "ir/module.h"

namespace satura {

// Returns the functions that changed, in order.
std::vector<FunctionId> simplify_module_variables(Module& module);

}  // namespace satura
