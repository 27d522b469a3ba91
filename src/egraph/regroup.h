// Offers a few other groupings of each tree of float sums and products.
#pragma once

#include "egraph/budget.h"
#include "egraph/graph.h"

namespace satura {

// Stops when the graph has `node_limit` nodes.
void regroup(Graph& graph, const Budget& budget, size_t node_limit);

}  // namespace satura
