// Chooses where each floating value is computed: outside the loops in which it does not change, and inside
// the one branch that needs it.
#pragma once

#include "ir/module.h"

namespace satura {

// Drops what is dead.
Body place(const Module& module, const Body& body);

}  // namespace satura
