// One walk over a function, into a fresh body, through the builder that folds, rewrites and shares. On the
// way, locals become values, loads take what is known to be in memory, branches on constants go, and small
// branches become selects. What nothing needs is left behind.
#pragma once

#include "ir/module.h"
#include "passes/walk/options.h"
#include "rules/rulebook.h"

namespace satura {

// Returns whether another walk may find more.
bool simplify(Module& module, Function& function, Rulebook& rules, const WalkOptions& options = {});

}  // namespace satura
