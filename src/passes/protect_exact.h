// Two shaders that compute an Invariant output by the same expression must agree to the last bit, and front
// ends mark only part of what feeds a `precise` result. This takes the float freedoms from all that such a
// value depends on, through variables, calls and branches, before any rule can use them.
#pragma once

#include "ir/module.h"
#include "satura/optimizer.h"

namespace satura {

void protect_exact(Module& module, Exactness exactness);

}  // namespace satura
