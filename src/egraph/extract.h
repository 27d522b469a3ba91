// Chooses a form for each node of an e-graph. It starts from the function as it is and keeps only changes
// that lower the total cost, so it never returns worse.
#pragma once

#include "egraph/explore.h"

namespace satura {

// The way that each node takes, or none for its own form.
using Choices = Table<Value, WayId>;

// Empty if nothing is better than the function as it is.
Choices extract(const Graph& graph, const Budget& budget, const Exploration& exploration);

}  // namespace satura
