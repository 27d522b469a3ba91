// What kept the optimizer from doing more.
#pragma once

#include <vector>

#include "egraph/search.h"
#include "explain/explanation.h"

namespace satura {

// Numerical care, and a spent budget.
void find_obstacles(const Search& search, std::vector<Obstacle>& obstacles);
// Exactness and aliasing, in an optimized module without dead code.
void find_obstacles(const Module& module, std::vector<Obstacle>& obstacles);

}  // namespace satura
