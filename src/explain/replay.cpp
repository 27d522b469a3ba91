#include "explain/replay.h"

#include <algorithm>
#include <utility>

#include "egraph/explore.h"

namespace satura {
namespace {

bool holds(const Replay::Names& names, std::string_view name) { return std::ranges::count(names, name) != 0; }

void add(Replay::Names& names, std::string_view name) {
  if (!holds(names, name)) names.push_back(name);
}

Replay::Names without(Replay::Names names, std::string_view name) {
  std::erase(names, name);
  return names;
}

// The two graphs have the same originals, and each has its own new nodes.
class FormFinder {
 public:
  FormFinder(const Replay& replay, const Graph& first, const Graph& second)
      : replay_(replay), first_(first), second_(second) {}

  // NOLINTBEGIN(misc-no-recursion): as deep as the form, which one rule or generator built.
  bool can_become(Value node, Value form) {
    form = replay_.stand_in(form);
    if (first_.is_original(form) && node == form) return true;
    const auto [known, is_new] = answers_.try_emplace({node, form}, false);
    if (!is_new) return known->second;
    bool answer = !first_.is_original(form) && is_alike(second_[node], first_[form]);
    for (WayId way = second_.first_way(node); way && !answer; way = second_[way].next)
      answer = can_become(second_[way].node, form);
    return known->second = answer;
  }

 private:
  bool is_alike(const Inst& inst, const Inst& form) {
    if (inst.op != form.op || inst.type != form.type || inst.imm != form.imm ||
        inst.arg_count != form.arg_count)
      return false;
    const auto fits = [&](size_t swap) {
      for (size_t i = 0; i < inst.arg_count; ++i) {
        if (!can_become(inst.arg(i < 2 ? i ^ swap : i), form.arg(i))) return false;
      }
      return true;
    };
    return fits(0) || (has(inst.op, kCommutative) && fits(1));
  }
  // NOLINTEND(misc-no-recursion)

  const Replay& replay_;
  const Graph& first_;
  const Graph& second_;
  std::map<std::pair<Value, Value>, bool> answers_;
};

}  // namespace

Replay::Replay(const Search& search, std::vector<Value> nodes) : search_(search), nodes_(std::move(nodes)) {
  if (!nodes_.empty()) explore_with(nullptr);
}

Value Replay::stand_in(Value node) const {
  while (!search_.graph.is_original(node) && search_.choice(node))
    node = search_.graph[search_.choice(node)].node;
  return node;
}

// Without names, all steps may fire, and are noted.
std::set<Value> Replay::explore_with(const Names* names) {
  const Graph& first = search_.graph;
  Body body(first.originals().size());
  for (const Value value : first.originals()) body.add(first[value], first[value].args());
  Rulebook rules = first.rules().afresh();
  if (names != nullptr) rules.refuse_all_but(*names);
  const SaturateOptions options{.goal = search_.options.goal,
                                .is_thorough = search_.options.is_thorough,
                                .admits = [&](std::string_view source) {
                                  if (names == nullptr) add(all_, source);
                                  return names == nullptr || holds(*names, source);
                                }};
  Graph second(first.module(), body, first.focus(), rules, options);
  explore(second, search_.budget);
  if (names == nullptr) {
    for (const auto& [name, count] : rules.counts()) add(all_, name);
  }

  FormFinder finder(*this, first, second);
  std::set<Value> arrived;
  for (const Value node : nodes_) {
    if (finder.can_become(node, first[search_.choice(node)].node)) arrived.insert(node);
  }
  return arrived;
}

bool Replay::arrives(Names names, Value node) {
  std::ranges::sort(names);
  const auto [entry, is_new] = arrivals_.try_emplace(names);
  if (is_new) entry->second = explore_with(&names);
  return entry->second.contains(node);
}

Replay::Names Replay::taken_by(Value node) const {
  const Graph& graph = search_.graph;
  Names names;
  std::set<Value> seen;
  for (std::vector<Value> stack = {node}; !stack.empty();) {
    const Value next = stack.back();
    stack.pop_back();
    if ((next != node && graph.is_original(next)) || !seen.insert(next).second) continue;
    if (const WayId way = search_.choice(next)) {
      add(names, graph[way].source);
      stack.push_back(graph[way].node);
    } else {
      stack.insert(stack.end(), graph[next].args().begin(), graph[next].args().end());
    }
  }
  return names;
}

Replay::Names Replay::chain_of(Value node) {
  Names chain = taken_by(node);
  // With a limit on rewrites, the search has seen less than any replay.
  if (arrives(chain, node) || !arrives(all_, node)) return chain;

  // Leaving out one step at a time serves every node at once, but misses two steps that can replace each
  // other.
  const Names taken = chain;
  for (const std::string_view name : all_) {
    if (!arrives(without(all_, name), node)) add(chain, name);
  }
  if (!arrives(chain, node)) {
    for (const std::string_view name : all_) add(chain, name);
  }
  for (const std::string_view name : Names(chain)) {
    if (!holds(taken, name) && arrives(without(chain, name), node)) std::erase(chain, name);
  }
  const std::span<const Rule> rules = search_.graph.rules().tables().rules;
  std::ranges::stable_sort(chain, {}, [&](std::string_view name) {
    const auto rule = std::ranges::find(rules, name, &Rule::name);
    return holds(taken, name) ? 1 : rule != rules.end() && rule->kind == RuleKind::simplification ? 2 : 0;
  });
  return chain;
}

}  // namespace satura
