#pragma once

#include <string>

#include "egraph/search.h"
#include "explain/phrasing.h"

namespace satura {

// The e-graph below a node as SVG: a dashed box for each value, its forms inside, the extracted ones marked.
std::string draw_graph(const Search& search, Value root, Phrasing& phrasing);

}  // namespace satura
