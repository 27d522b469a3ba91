#include "egraph/write_back.h"

#include <algorithm>
#include <utility>

namespace satura {
namespace {

class Copier {
 public:
  Copier(const Graph& graph, const Choices& choices, const SaturateOptions& options, Body& body)
      : graph_(graph),
        choices_(choices),
        options_(options),
        builder_(graph.module(), body, graph.originals().size(), graph.rules()),
        is_needed_(graph.body().size()),
        copies_(graph.body().size()),
        slots_(graph.body().size()) {}

  void run() {
    for (const Value value : graph_.originals()) {
      if (graph_[value].is_pinned() && !is_debug(graph_[value])) need(value);
    }
    std::vector<Value> region_starts = {Value(0)};
    for (const Value value : graph_.originals()) {
      const Op op = graph_[value].op;
      if (op == Op::end || has(op, kArm)) region_starts.pop_back();
      if (has(op, kOpens | kArm)) region_starts.push_back(value.next());
      if (is_needed_[value] != 0 && choice(value)) hasten_new_nodes(value, region_starts.back());
    }
    std::ranges::sort(early_);
    auto early = early_.begin();
    for (const Value value : graph_.originals()) {
      for (; early != early_.end() && early->first <= value && graph_[value].op != Op::param; ++early)
        copy_with_operands(early->second);
      if (is_needed_[value] != 0 || graph_[value].is_pinned()) copy_with_operands(value);
    }
  }

 private:
  bool is_debug(const Inst& inst) const {
    return inst.op == Op::carried && graph_.module().forms[inst.form()].effect == Effect::debug;
  }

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

  // At the root's place, a new sum would keep all its terms alive. Each step goes right after its last
  // operand instead, within the root's region.
  void hasten_new_nodes(Value root, Value region_start) {
    const auto is_due = [&](Value node) { return !graph_.is_original(node) && !slots_[node]; };
    for (stack_.assign(1, operands(root)[0]); !stack_.empty();) {
      const Value node = stack_.back();
      const size_t waiting = stack_.size();
      Value slot = region_start;
      for (const Value operand : is_due(node) ? operands(node) : std::span<const Value>()) {
        if (is_due(operand)) {
          stack_.push_back(operand);
        } else if (!is_leaf(graph_[operand].op)) {
          slot = std::max(slot, graph_.is_original(operand) ? operand.next() : slots_[operand]);
        }
      }
      if (stack_.size() > waiting) continue;
      stack_.pop_back();
      if (!is_due(node)) continue;
      slots_[node] = std::min(slot, root);
      if (graph_.arrival(node) != 0 && info(graph_[node].op).cost != 0)
        early_.emplace_back(slots_[node], node);
    }
  }

  void copy_with_operands(Value root) {
    for (stack_.push_back(root); !stack_.empty();) {
      const Value node = stack_.back();
      const std::span<const Value> args = operands(node);
      const size_t waiting = stack_.size();
      for (size_t i = args.size(); i-- > 0;) {
        if (!copies_[args[i]]) stack_.push_back(args[i]);
      }
      if (stack_.size() > waiting) continue;
      stack_.pop_back();
      if (!copies_[node]) copies_[node] = copy(node);
    }
  }

  Value copy(Value node) {
    if (const WayId way = choice(node)) {
      if (options_.on_taken) options_.on_taken(graph_[way].source);
      return copies_[graph_[way].node];
    }
    Inst inst = graph_.as_written(node);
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
  const SaturateOptions& options_;
  Builder builder_;
  Table<Value, uint8_t> is_needed_;
  Table<Value, Value> copies_;
  Table<Value, Value> slots_;  // The instruction before which a new node may go.
  std::vector<std::pair<Value, Value>> early_;
  std::vector<Value> stack_;
};

}  // namespace

Body write_back(const Graph& graph, const Choices& choices, const SaturateOptions& options) {
  Body body(graph.originals().size());
  Copier(graph, choices, options, body).run();
  return body;
}

}  // namespace satura
