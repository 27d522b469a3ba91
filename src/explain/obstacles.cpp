#include "explain/obstacles.h"

#include <algorithm>

#include "analysis/pointers.h"
#include "ir/regions.h"
#include "support/format.h"

namespace satura {
namespace {

constexpr size_t kMostAccessesSearched = 64;

bool could_be_regrouped(Op op) {
  return op == Op::fadd || op == Op::fsub || op == Op::fmul || has(op, kApproximate);
}

// The store that lies between a load and the last access through the same pointer.
Value store_in_the_way(const Module& module, const Body& body, const std::vector<Value>& accesses,
                       Value pointer) {
  Value store;
  for (size_t i = 1; i <= std::min(accesses.size(), kMostAccessesSearched); ++i) {
    const Value earlier = accesses[accesses.size() - i];
    const Value other = body[earlier].arg(0);
    if (other == pointer) return store;
    if (!store && body[earlier].op == Op::store &&
        (alias_mask(module, body, other) & alias_mask(module, body, pointer)) != 0 &&
        may_overlap(module, body, other, pointer))
      store = earlier;
  }
  return {};
}

void find_in(const Module& module, const Body& body, std::vector<Obstacle>& obstacles) {
  std::vector<Value> accesses;  // Those that always come before this point.
  const RegionTree regions(body);
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    const auto note = [&](std::string cause) {
      obstacles.push_back({source_line(module, inst.origin), std::move(cause)});
    };
    while (!accesses.empty() && !regions.dominates(accesses.back(), value)) accesses.pop_back();

    if (could_be_regrouped(inst.op) && !inst.flags.has_any(flag::kInexact))
      note(
          "a float operation must stay as written: it is precise, feeds an invariant output, or is exact by "
          "a flag");
    if (inst.op != Op::load && inst.op != Op::store) continue;
    if (inst.flags.has(flag::kOrdered)) {
      note("a volatile or coherent access must stay");
    } else if (const Value store =
                   inst.op == Op::load ? store_in_the_way(module, body, accesses, inst.arg(0)) : Value()) {
      const uint32_t line = source_line(module, body[store].origin).number;
      note(format("a value is loaded again, since a store {} may alias it",
                  line != 0 ? format("on line {}", line) : "in between"));
    }
    accesses.push_back(value);
  }
}

}  // namespace

void find_obstacles(const Search& search, std::vector<Obstacle>& obstacles) {
  const Graph& graph = search.graph;
  if (search.is_spent)
    obstacles.push_back({{},
                         format("the search spent its budget before it saturated{}",
                                graph.options().effort.thorough_rounds > 0 ? "" : "; -O3 has a larger one")});
  for (const Value value : graph.focus().values) {
    const Inst& inst = graph[value];
    if (!could_be_regrouped(inst.op) || !inst.flags.has(flag::kInexact) || inst.flags.has(flag::kMayRound))
      continue;
    Obstacle obstacle{
        source_line(graph.module(), inst.origin),
        "a float operation stays as written, since its last bits may matter: it feeds Position, a "
        "rounding, a test or a difference"};
    // Each round of the search meets them again.
    const auto is_same = [&](const Obstacle& other) {
      return other.line == obstacle.line && other.cause == obstacle.cause;
    };
    if (std::ranges::none_of(obstacles, is_same)) obstacles.push_back(std::move(obstacle));
  }
}

void find_obstacles(const Module& module, std::vector<Obstacle>& obstacles) {
  for (const Function& function : module.functions) find_in(module, function.body, obstacles);
}

}  // namespace satura
