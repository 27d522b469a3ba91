#include "egraph/write_back.h"

#include <algorithm>
#include <utility>

#include "ir/post_order.h"

namespace satura {
namespace {

class Copier {
 public:
  Copier(const Graph& graph, const Choices& choices, Body& body)
      : graph_(graph),
        choices_(choices),
        builder_(graph.module(), body, graph.originals().size(), graph.rules()),
        is_needed_(graph.body().size()),
        copies_(graph.body().size()) {}

  void run() {
    for (const Value value : graph_.originals()) {
      if (graph_[value].is_pinned() && !is_debug(graph_.module(), graph_[value])) need(value);
    }
    for (const Value value : graph_.originals()) {
      if (is_needed_[value] != 0 || graph_[value].is_pinned()) copy_with_operands(value);
    }
  }

 private:
  WayId choice(Value node) const { return choices_.contains(node) ? choices_[node] : WayId(); }

  std::span<const Value> operands(Value node) const {
    const WayId way = choice(node);
    return way ? std::span(&graph_[way].node, 1) : graph_[node].args();
  }

  void need(Value root) {
    for (stack_.push_back(root); !stack_.empty();) {
      const Value node = stack_.back();
      stack_.pop_back();
      if (std::exchange(is_needed_[node], 1) != 0) continue;
      for (const Value operand : operands(node)) {
        if (is_needed_[operand] == 0) stack_.push_back(operand);
      }
    }
  }

  void copy_with_operands(Value root) {
    post_order(
        root, [&](Value node) { return operands(node); }, [&](Value node) { return bool{copies_[node]}; },
        [&](Value node) { copies_[node] = copy(node); });
  }

  Value copy(Value node) {
    if (const WayId way = choice(node)) return copies_[graph_[way].node];
    Inst inst = graph_[node];
    SmallVector<Value> args;
    for (const Value arg : inst.args()) args.push_back(copies_[arg]);
    if (is_edge_terminator(inst.op)) inst.imm = copies_[inst.link()].index;
    if (!graph_.is_computed(node))
      return is_leaf(inst.op) ? builder_.share(inst, args) : builder_.append(inst, args);

    // An op that can trap floats only because something has shown it to be safe.
    const bool has_new_operand =
        std::ranges::any_of(inst.args(), [&](Value arg) { return bool{choice(arg)}; });
    return has_new_operand && !has(inst.op, kTraps) ? builder_.build(inst, args) : builder_.share(inst, args);
  }

  const Graph& graph_;
  const Choices& choices_;
  Builder builder_;
  Table<Value, uint8_t> is_needed_;
  Table<Value, Value> copies_;
  std::vector<Value> stack_;
};

}  // namespace

Body write_back(const Graph& graph, const Choices& choices) {
  Body body(graph.originals().size());
  Copier(graph, choices, body).run();
  return body;
}

}  // namespace satura
