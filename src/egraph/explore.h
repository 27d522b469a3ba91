// Fills the e-graph. Rules and generators work through a list of nodes, one generation after another: first
// the function's own, and then the new ones and those that can see something new.
#pragma once

#include "egraph/budget.h"
#include "egraph/graph.h"

namespace satura {

struct Exploration {
  bool is_saturated = false;  // Nothing more can be added. Otherwise the budget ran out.
  uint32_t generations = 0;
};

Exploration explore(Graph& graph, const Budget& budget);

}  // namespace satura
