// Replaces a loop whose number of trips is known by a block that holds each trip in turn. Its exits join at
// the same place as before, so subgroups reconverge as they did.
//
// The same analysis finds the params that keep their first, constant value although the code seems to change
// them.
#pragma once

#include "ir/module.h"

namespace satura {

// A loop is unrolled if that makes it no larger. One that asks for it is unrolled as long as `growth`, a
// number of instructions, lasts; otherwise it keeps its hint, and the driver decides.
bool unroll_loops(Module& module, Function& function, uint32_t& growth);

// For the whole module, before any pass.
uint32_t unrolling_budget(const Module& module);

}  // namespace satura
