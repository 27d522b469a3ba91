// One round of exploring and extracting, as `SaturateOptions::on_search` sees it.
#pragma once

#include "egraph/extract.h"

namespace satura {

struct Search {
  WayId choice(Value node) const { return choices.contains(node) ? choices[node] : WayId(); }
  // The form that a node of the search's own making ends with.
  Value stand_in(Value node) const {
    while (!graph.is_original(node) && choice(node)) node = graph[choice(node)].node;
    return node;
  }

  const Graph& graph;
  const Choices& choices;
  const Budget& budget;
  bool is_spent = false;  // Exploring stopped for want of budget.
};

}  // namespace satura
