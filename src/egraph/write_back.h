// Makes a function's body from an e-graph and the forms that were chosen in it.
#pragma once

#include "egraph/extract.h"

namespace satura {

Body write_back(const Graph& graph, const Choices& choices);

}  // namespace satura
