#include "egraph/explore.h"

#include <algorithm>
#include <array>

#include "egraph/linear_maps.h"
#include "egraph/regroup.h"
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
    const std::vector<Value>& values = graph_.focus().values;
    for (const Value value : values) {
      if (!is_open(value)) continue;
      match_rules(value);
      regroup_linear_maps(graph_, value);
    }
    regroup(graph_, budget_, limit_);

    Value first = graph_.originals().past();
    for (uint32_t generation = 1; generation < budget_.generations; ++generation) {
      const HandleRange<Value> fresh(first, graph_.body().values().past());
      for (const Value value : fresh) {
        if (is_open(value)) match_rules(value);
      }
      first = fresh.past();
    }
    if (!has_joined_) return;
    for (const Value value : values) {
      if (is_open(value)) repair(value);
    }
  }

 private:
  bool is_open(Value node) const {
    return is_arithmetic(graph_[node].op) && graph_.is_computed(node) && !graph_.is_locked(node) &&
           graph_.body().size() < limit_;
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
    Matcher matcher(graph_.module(), graph_.body(), builder_.licence(), builder_.facts(), graph_,
                    [&](const Match& match) {
                      if (const Value other = build_replacement(builder_, match, root))
                        add(node, other, match);
                      return ++matches >= kMostMatches;
                    });
    matcher.find(builder_.rules().tables(), RuleKind::exploration, root);
    // The builder has tried the simplifications on the operands as they stand.
    if (std::ranges::any_of(root.args(), [&](Value arg) { return bool{graph_.first_way(arg)}; })) {
      matcher.find(builder_.rules().tables(), RuleKind::simplification, root);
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
  bool has_joined_ = false;
};

}  // namespace

void explore(Graph& graph, const Budget& budget) { Explorer(graph, budget).run(); }

}  // namespace satura
