// One round of exploring and extracting, as `SaturateOptions::on_search` sees it.
#pragma once

#include "egraph/extract.h"

namespace satura {

struct Search {
  WayId choice(Value node) const { return choices.contains(node) ? choices[node] : WayId(); }

  const Graph& graph;
  const Choices& choices;
  const Budget& budget;
  const SaturateOptions& options;
  bool is_spent = false;  // Exploring stopped for want of nodes.
};

}  // namespace satura
