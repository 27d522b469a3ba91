// Regroups products of matrices and vectors, and moves scalars through them.
#pragma once

#include "egraph/graph.h"

namespace satura {

void regroup_linear_maps(Graph& graph, Value root);

}  // namespace satura
