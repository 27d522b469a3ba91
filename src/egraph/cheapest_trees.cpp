#include "egraph/cheapest_trees.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace satura {

Choices cheapest_trees(const Graph& graph, Goal goal) {
  // A way may lead to a later node, whose cost the next sweep brings back.
  constexpr int kMostSweeps = 32;
  Choices choices(graph.body().size());
  Table<Value, double> costs(graph.body().size(), HUGE_VAL);
  const auto own_cost = [&](Value node) {
    if (!graph.is_computed(node)) return 0.0;
    const Inst& inst = graph[node];
    double cost = 1 + (goal == Goal::speed ? info(inst.op).cost * graph.type_of(node).lanes : 0);
    for (const Value& arg : inst.args()) cost += std::find(inst.arg_data, &arg, arg) == &arg ? costs[arg] : 0;
    return cost;
  };
  bool has_changed = true;
  const auto consider = [&](Value node, WayId way, double cost) {
    if (cost >= costs[node]) return;
    costs[node] = cost;
    choices[node] = way;
    has_changed = true;
  };
  for (int sweep = 0; sweep < kMostSweeps && std::exchange(has_changed, false); ++sweep) {
    for (const Value node : graph.body().values()) consider(node, {}, own_cost(node));
    for (WayId way = graph.next_way(); way != WayId(0);) {
      way = way.previous();
      consider(graph[way].from, way, costs[graph[way].node]);
    }
    for (const WayId way : HandleRange(WayId(0), graph.next_way()))
      consider(graph[way].from, way, costs[graph[way].node]);
  }
  return choices;
}

}  // namespace satura
