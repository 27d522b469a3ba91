// Fills the e-graph: generators propose a few forms of each expression, and rules are matched over classes.
#pragma once

#include "egraph/budget.h"
#include "egraph/graph.h"

namespace satura {

void explore(Graph& graph, const Budget& budget);

}  // namespace satura
