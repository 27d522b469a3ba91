// Moves code to before a construct, where it then runs once.
#pragma once

#include "ir/module.h"

namespace satura {

// A guarded value, such as a sample or a load of a uniform, that both arms of a branch compute, or that is
// computed inside a construct and surely again after it. The next walk finds the twins to be one.
bool hoist_common_code(const Module& module, Function& function);

// What is the same in each trip of a loop. It must stand in no branch of the loop, and if it needs its guard,
// the first trip must surely reach it.
bool hoist_invariants(Module& module, Function& function);

}  // namespace satura
