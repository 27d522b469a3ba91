// The classic extraction, from the leaves up. It counts a shared value once for each use, so it only
// proposes.
#pragma once

#include "egraph/extract.h"

namespace satura {

Choices cheapest_trees(const Graph& graph, Goal goal);

}  // namespace satura
