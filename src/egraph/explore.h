// Fills the e-graph: generators propose a few forms of each expression, and rules are matched over classes.
#pragma once

#include "egraph/budget.h"
#include "egraph/graph.h"

namespace satura {

// Returns whether the budget ran out.
bool explore(Graph& graph, const Budget& budget);

}  // namespace satura
