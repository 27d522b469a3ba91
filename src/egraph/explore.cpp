#include "egraph/explore.h"

#include <algorithm>
#include <array>

#include "egraph/generate/generators.h"
#include "egraph/generate/maker.h"
#include "rules/matcher.h"
#include "simplify/rewrite.h"

namespace satura {
namespace {

// A pattern can fit a class in many ways, and the first few are enough.
constexpr uint32_t kMostMatches = 8;

class Explorer {
 public:
  Explorer(Graph& graph, const Budget& budget)
      : graph_(graph),
        builder_(graph.builder()),
        budget_(budget),
        limit_(graph.body().size() + budget.nodes_per_value * (graph.focus().values.size() + 16)) {}

  void run() {
    // Operands come first, so that a pattern sees their ways.
    for (const Value value : graph_.focus().values) {
      const Value first_new = next_node();
      propose(value);
      propose_from(first_new);
    }
    const Value first_regrouped = next_node();
    regroup(graph_, budget_, limit_);
    propose_from(first_regrouped);
    if (!has_joined_) return;
    for (const Value value : graph_.focus().values) {
      if (is_open(value)) repair(value);
    }
  }

  bool is_spent() const { return graph_.body().size() >= limit_; }

 private:
  Value next_node() const { return graph_.body().values().past(); }

  bool is_open(Value node) const {
    return is_arithmetic(graph_[node].op) && graph_.is_computed(node) && !is_spent();
  }

  void propose_from(Value first) {
    for (uint32_t generation = 0; generation < budget_.generations; ++generation) {
      const HandleRange<Value> fresh(first, next_node());
      for (const Value node : fresh) propose(node);
      first = fresh.past();
    }
  }

  void propose(Value node) {
    if (!is_open(node)) return;
    match_rules(node);
    switch (graph_[node].op) {
      case Op::fadd:
      case Op::fsub:
        if (graph_.is_original(node)) regroup_linear_sum(graph_, node);
        break;
      case Op::mat_times_vec:
      case Op::vec_times_mat: chain_matrices(graph_, node); [[fallthrough]];
      case Op::dot: compose_constant_maps(graph_, node); [[fallthrough]];
      case Op::cross:
      case Op::length:
      case Op::normalize: pull_scales(graph_, node); break;
      case Op::fmul:
      case Op::fdiv: compose_constant_maps(graph_, node); break;
      default: break;
    }
  }

  // Congruence: equal operands give equal results. One sweep in order carries it upward.
  void repair(Value node) {
    const Inst inst = graph_[node];
    std::array<Value, kMaxArity> storage;
    const std::span args = std::span(storage).first(inst.arg_count);
    std::ranges::transform(inst.args(), args.begin(), [&](Value arg) { return graph_.canonical(arg); });
    if (!std::ranges::equal(args, inst.args())) graph_.join(node, builder_.share(inst, args), "congruence");
  }

  void match_rules(Value node) {
    const Inst root = graph_[node];
    uint32_t matches = 0;
    Matcher matcher(graph_.module(), graph_.body(), builder_.licence(), builder_.facts(), graph_, scratch_,
                    [&](const Match& match) {
                      if (const Value other = build_replacement(builder_, match, root))
                        add(node, other, match);
                      return ++matches >= kMostMatches;
                    });
    const RuleTables& tables = builder_.rules().tables();
    matcher.find(tables, RuleKind::exploration, root);
    // The builder has tried the simplifications on the operands as they stand.
    if (std::ranges::any_of(root.args(), [&](Value arg) { return bool{graph_.first_way(arg)}; })) {
      matcher.find(tables, RuleKind::simplification, root);
    }
  }

  void add(Value node, Value other, const Match& match) {
    // The builder may have refined what the rule asked for.
    const bool is_equal = match.is_equality && !computes_with_floats(graph_[node].op);
    has_joined_ |= is_equal;
    if (is_equal) {
      graph_.join(node, other, match.rule->name);
    } else {
      graph_.offer(node, other, match.rule->name);
    }
  }

  Graph& graph_;
  Builder& builder_;
  const Budget& budget_;
  size_t limit_;
  Match scratch_;
  bool has_joined_ = false;
};

}  // namespace

bool explore(Graph& graph, const Budget& budget) {
  Explorer explorer(graph, budget);
  explorer.run();
  return explorer.is_spent();
}

}  // namespace satura
