// Two shaders that compute an Invariant output by the same expression must agree to the last bit, and front
// ends mark only part of what feeds a `precise` result. This takes the float freedoms from all that such a
// value depends on, through variables, calls and branches, before any rule can use them.
#pragma once

#include "ir/module.h"

namespace satura {

void protect_exact(Module& module);

void make_all_exact(Module& module);

}  // namespace satura
