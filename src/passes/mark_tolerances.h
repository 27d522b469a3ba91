// Finds what the users of each float need of it, through phis, calls and memory, and gives each instruction
// the flags of `flag::kTolerances` that this leaves. Until then it has none, so only exact rules fire.
//
// In `colour = floor(a * b * c) + d * e * f`, the first product needs its bits, and the second may be
// regrouped.
#pragma once

#include "ir/module.h"

namespace satura {

void mark_tolerances(Module& module);

}  // namespace satura
