#include "explain/chain.h"

#include <algorithm>
#include <map>
#include <set>

namespace satura {
namespace {

// The shortest path of the detour, among the ways that came before `user`.
std::vector<WayId> path_of(const Graph& graph, const Detour& detour, WayId user) {
  std::map<Value, WayId> arrivals = {{detour.node, WayId()}};
  std::vector<Value> queue = {detour.node};
  for (size_t next = 0; next < queue.size() && !arrivals.contains(detour.form); ++next) {
    for (WayId way = graph.first_way(queue[next]); way && way < user; way = graph[way].next) {
      if (arrivals.try_emplace(graph[way].node, way).second) queue.push_back(graph[way].node);
    }
  }
  std::vector<WayId> path;
  for (WayId way = arrivals[detour.form]; way; way = arrivals[graph[way].from]) path.push_back(way);
  return path;
}

// It ends at the other instructions of the function, which have chains of their own.
std::vector<WayId> taken_by(const Search& search, Value node) {
  const Graph& graph = search.graph;
  std::vector<WayId> taken;
  std::set<Value> seen;
  for (std::vector<Value> stack = {node}; !stack.empty();) {
    const Value next = stack.back();
    stack.pop_back();
    if ((next != node && graph.is_original(next)) || !seen.insert(next).second) continue;
    if (const WayId way = search.choice(next)) {
      taken.push_back(way);
      stack.push_back(graph[way].node);
    } else {
      stack.insert(stack.end(), graph[next].args().begin(), graph[next].args().end());
    }
  }
  return taken;
}

}  // namespace

std::vector<std::string_view> chain_of(const Search& search, Value node) {
  const Graph& graph = search.graph;
  std::set<WayId> ways;
  for (std::vector<WayId> work = taken_by(search, node); !work.empty();) {
    const WayId way = work.back();
    work.pop_back();
    if (!ways.insert(way).second) continue;
    for (const Detour& detour : graph.detours(way))
      std::ranges::copy(path_of(graph, detour, way), std::back_inserter(work));
  }

  std::vector<std::string_view> names;
  const auto add = [&](std::string_view name) {
    if (name != kCongruence && std::ranges::count(names, name) == 0) names.push_back(name);
  };
  for (const WayId way : ways) {
    add(graph[way].source);
    for (const Rule* rule : graph.rewrites(way)) add(rule->name);
  }
  return names;
}

}  // namespace satura
