// One walk over a function, into a fresh body, through the builder that folds, rewrites and shares. On the
// way, locals become values, loads take what is known to be in memory, branches on constants go, and small
// branches become selects. What nothing needs is left behind.
#pragma once

#include <vector>

#include "ir/module.h"
#include "rules/rulebook.h"

namespace satura {

enum class Phis : uint8_t { allowed, no_new_ones };

// `owned` holds, in order, the private variables that this function alone uses, in a single run.
// Returns whether another walk may find more.
bool simplify(Module& module, Function& function, Rulebook& rules, const std::vector<Global>& owned,
              Phis phis = Phis::allowed);

}  // namespace satura
