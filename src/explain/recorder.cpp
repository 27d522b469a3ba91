#include "explain/recorder.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "egraph/cost/figures.h"
#include "egraph/cost/pricing.h"
#include "egraph/generate/generators.h"
#include "explain/chain.h"
#include "explain/obstacles.h"
#include "explain/phrasing.h"
#include "explain/picture.h"
#include "explain/source_text.h"

namespace satura {
namespace {

Link link_for(const Rule& rule) {
  return {std::string(rule.name), !rule.needs.has_any(flag::kFloatFreedoms)};
}

// A family is exact if all its members are.
Link link_for(const Rulebook& rules, std::string_view name) {
  Link link{std::string(name),
            name == generator::kRegroupIntegers || std::ranges::count(generator::kAll, name) == 0};
  for (const Rule& rule : rules.tables().rules) link.is_exact &= rule.name != name || link_for(rule).is_exact;
  return link;
}

// New nodes too. In this order, no way that is taken can depend on its own node.
std::vector<Value> nodes_with_choices(const Search& search) {
  const Graph& graph = search.graph;
  enum State : uint8_t { kUnseen, kOpen, kDone };
  Table<Value, uint8_t> states(graph.body().size());
  std::vector<Value> order, stack(graph.focus().roots.rbegin(), graph.focus().roots.rend());
  while (!stack.empty()) {
    const Value node = stack.back();
    const WayId way = search.choice(node);
    if (states[node] != kUnseen) {
      if (std::exchange(states[node], kDone) == kOpen && way) order.push_back(node);
      stack.pop_back();
      continue;
    }
    states[node] = kOpen;
    if (!graph.is_computed(node)) continue;
    for (const Value operand : way ? std::span(&graph[way].node, 1) : graph[node].args()) {
      if (states[operand] == kUnseen) stack.push_back(operand);
    }
  }
  return order;
}

// Sorts by line, and counts what is repeated.
template <class Item, class Key>
std::vector<Item> merged(const std::vector<Item>& items, Key key) {
  std::vector<Item> result;
  std::map<decltype(key(items[0])), size_t> positions;
  for (const Item& item : items) {
    const auto [entry, is_new] = positions.try_emplace(key(item), result.size());
    if (is_new) {
      result.push_back(item);
    } else {
      ++result[entry->second].times;
    }
  }
  std::ranges::stable_sort(result, {}, &Item::line);
  return result;
}

}  // namespace

std::vector<Value> changed_nodes(const Search& search) {
  std::vector<Value> nodes = nodes_with_choices(search);
  std::erase_if(nodes, [&](Value node) { return !search.graph.is_original(node); });
  return nodes;
}

void Recorder::begin(const Rule& rule) {
  attempts_.push_back(chain_.size());
  chain_.push_back(link_for(rule));
}

void Recorder::end(const Builder& builder, const Inst& root, Value replacement) {
  if (!replacement) chain_.resize(attempts_.back());
  attempts_.pop_back();
  if (!replacement || !attempts_.empty()) return;
  const Phrasing phrasing(builder.module(), builder.body(), root, replacement);
  changes_.push_back({source_line(builder.module(), root.origin), phrasing.before(), phrasing.after(),
                      std::exchange(chain_, {}), phrasing.saved()});
  changes_.back().legend = phrasing.legend();
}

void Recorder::note(const Search& search) {
  const Graph& graph = search.graph;
  find_obstacles(search, obstacles_);
  Pricing pricing(graph, search.budget);
  int64_t price = pricing.ledger().total().price;
  for (const Value node : nodes_with_choices(search)) {
    const Value way = graph[search.choice(node)].node;
    pricing.choose(node, way);
    if (!graph.is_original(node)) continue;
    const int64_t saved = price - pricing.ledger().total().price;
    price -= saved;

    Phrasing phrasing(graph.module(), graph.body(), graph[node], way,
                      [&](Value value) { return search.stand_in(value); });
    Change change{
        .line = source_line(graph.module(), graph[node].origin),
        .before = phrasing.before(),
        .after = phrasing.after(),
        .saved = static_cast<double>(saved) / (graph.options().goal == Goal::speed ? cost::kPlain : 1),
        .is_from_search = true,
        .picture = draw_graph(search, node, phrasing)};
    change.legend = phrasing.legend();
    for (const std::string_view name : chain_of(search, node))
      change.chain.push_back(link_for(graph.rules(), name));
    changes_.push_back(std::move(change));
  }
}

Explanation Recorder::explain(const Module& module) const {
  std::vector<Obstacle> obstacles = obstacles_;
  find_obstacles(module, obstacles);
  return {
      merged(changes_,
             [](const Change& it) { return std::tuple(it.line, it.before, it.after, it.chain, it.saved); }),
      merged(obstacles, [](const Obstacle& it) { return std::tuple(it.line, it.cause); }),
      source_text(module)};
}

}  // namespace satura
