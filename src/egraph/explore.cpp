#include "egraph/explore.h"

#include <algorithm>
#include <utility>

#include "egraph/back_off.h"
#include "egraph/form_reader.h"
#include "egraph/generate/generators.h"
#include "egraph/generate/regroup.h"
#include "rules/matcher.h"
#include "simplify/rewrite.h"

namespace satura {
namespace {

// Even the smallest function gets the budget of so many instructions.
constexpr uint64_t kLeastValues = 16;
constexpr uint8_t kNever = 255;

class Explorer {
 public:
  Explorer(Graph& graph, const Budget& budget)
      : graph_(graph),
        builder_(graph.builder()),
        tables_(graph.rules().tables()),
        budget_(budget),
        values_(graph.focus().values.size() + kLeastValues),
        node_limit_(graph.body().size() + budget.nodes_per_value * values_),
        classes_(graph),
        reader_(graph, classes_, budget.visits_per_value * values_),
        back_off_(values_),
        regrouper_(graph, budget, node_limit_),
        nodes_(graph.body().size()),
        first_unlisted_(graph.originals().past()),
        worklist_(graph.focus().values) {}

  Exploration run() {
    Exploration done;
    for (; !worklist_.empty() && !is_spent(); ++done.generations) {
      // Operands come first, so that a pattern sees their ways.
      for (const Value node : std::exchange(worklist_, {})) visit(node);
      if (done.generations <= budget_.generator_depth) {
        regrouper_.run();
        note_new_nodes(done.generations + 1);
      }
      if (!graph_.has_ways()) continue;
      classes_.rebuild(node_limit_);
      back_off_.next_generation();
      refill();
    }
    done.is_saturated = !is_spent();
    return done;
  }

 private:
  struct Node {
    // What has come into its sight since it was matched: the ops, and how near the nearest is.
    Signature news = 0;
    uint8_t distance = kNever;
    uint8_t steps = 0;  // Of rules and generators, that lie between it and the function.
    bool is_waiting = false, has_generated = false;
    WayId first_unseen;  // None until it is matched.

    // For `announce`.
    uint32_t generation = 0;
    uint8_t announced_at = 0;
    Signature announced = 0;
  };

  bool is_spent() const { return graph_.body().size() >= node_limit_ || reader_.is_spent(); }

  void enqueue(Value node) {
    if (is_arithmetic(graph_[node].op) && !std::exchange(nodes_[node].is_waiting, true))
      worklist_.push_back(node);
  }

  void note_new_nodes(uint32_t steps) {
    for (; first_unlisted_ < graph_.body().values().past(); first_unlisted_ = first_unlisted_.next()) {
      nodes_.grow_to(first_unlisted_).steps = static_cast<uint8_t>(std::min<uint32_t>(steps, kNever));
      if (graph_.is_computed(first_unlisted_)) enqueue(first_unlisted_);
    }
  }

  void refill() {
    note_new_nodes(kNever);
    for (const Value node : classes_.take_informed()) {
      nodes_[node].first_unseen = {};
      enqueue(node);
    }
    ++generation_;
    for (WayId way = graph_.next_way(); way > first_unannounced_;) announce(way = way.previous());
    first_unannounced_ = graph_.next_way();
    std::ranges::sort(worklist_);
  }

  // Tells the nodes that a pattern could start at, and that have not seen the way yet.
  void announce(WayId way) {
    const Signature news = reader_.signature(graph_[way].node);
    SmallVector<std::pair<Value, uint8_t>, 32> stack = {{graph_[way].from, 0}};
    while (!stack.empty()) {
      const auto [node, distance] = stack.back();
      stack.pop_back();
      // Later ways come first, and reach all that an earlier one would.
      Node& state = nodes_[node];
      if (std::exchange(state.generation, generation_) != generation_) {
        state.announced = 0;
        state.announced_at = kNever;
      }
      if (state.announced_at <= distance && (news & ~state.announced) == 0) continue;
      state.announced_at = std::min(state.announced_at, distance);
      state.announced |= news;

      for (WayId in = graph_.last_way_to(node); in; in = graph_[in].earlier_to)
        stack.emplace_back(graph_[in].from, state.announced_at);
      tell_users(node, way, stack);
    }
  }

  template <class Stack>
  void tell_users(Value node, WayId way, Stack& stack) {
    const Node& state = nodes_[node];
    classes_.for_each_user(node, [&](Value user) {
      // Patterns see through a swizzle.
      if (graph_[user].op == Op::swizzle) return void(stack.emplace_back(user, state.announced_at));
      const auto distance = static_cast<uint8_t>(state.announced_at + 1);
      if (distance < tables_.pattern_depth) stack.emplace_back(user, distance);
      Node& told = nodes_[user];
      if (told.first_unseen > way) return;
      told.news |= state.announced;
      told.distance = std::min(told.distance, distance);
      enqueue(user);
    });
  }

  void visit(Value node) {
    nodes_[node].is_waiting = false;
    if (!is_arithmetic(graph_[node].op) || classes_.is_stale(node) || is_spent()) return;
    match_rules(node);
    const uint32_t steps = nodes_[node].steps;
    if (steps <= budget_.generator_depth && !std::exchange(nodes_[node].has_generated, true)) generate(node);
    note_new_nodes(steps + 1);
  }

  void generate(Value node) {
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

  void match_rules(Value node) {
    const Inst root = graph_[node];
    const Node state = nodes_[node];
    const WayId first_own = graph_.next_way();
    bool is_put_off = false;
    Matcher matcher(graph_.module(), graph_.body(), builder_.licence(), builder_.facts(), reader_, scratch_,
                    [&](const Match& match) {
                      if (state.first_unseen && !reads_way_since(state.first_unseen)) return false;
                      if (back_off_.is_resting(*match.rule)) {
                        is_put_off = true;
                      } else if (apply(node, root, match)) {
                        back_off_.count(*match.rule);
                      }
                      return is_spent();
                    });
    const auto may_be_new = [&](const IndexEntry& entry) {
      return !state.first_unseen || (entry.depth >= state.distance && (entry.inner_ops & state.news) != 0);
    };
    matcher.find(tables_, RuleKind::exploration, root, may_be_new);
    // The builder has tried the simplifications on the operands as they stand.
    if (state.distance != kNever || graph_.builder().facts().has_learnt() ||
        std::ranges::any_of(root.args(), [&](Value arg) { return bool{graph_.first_way(arg)}; }))
      matcher.find(tables_, RuleKind::simplification, root, may_be_new);

    if (is_put_off) return enqueue(node);
    nodes_[node].first_unseen = first_own;
    nodes_[node].news = 0;
    nodes_[node].distance = kNever;
  }

  bool reads_way_since(WayId first) const {
    return std::ranges::any_of(reader_.readings(), [&](const FormReader::Reading& reading) {
      return reading.form.node != reading.node && reading.form.latest >= first;
    });
  }

  // Returns whether it has added a way.
  bool apply(Value node, const Inst& root, const Match& match) {
    const size_t first_rewrite = graph_.rules().history().size();
    const Value other = build_replacement(builder_, match, root);
    if (!other) return false;
    // A way back would bring in the matched ops, so they must allow no more than the root does.
    bool is_equal = graph_.rules().are_equalities_since(first_rewrite);
    SmallVector<Detour> detours;
    for (const auto& [operand, form] : reader_.readings()) {
      is_equal &= form.is_equal && (graph_[form.node].flags - root.flags - flag::kSigned).empty();
      if (form.node != operand) detours.push_back({operand, form.node});
    }
    return classes_.add(node, other, is_equal, {match.rule->name, detours, first_rewrite});
  }

  Graph& graph_;
  Builder& builder_;
  const RuleTables& tables_;
  const Budget& budget_;
  uint64_t values_, node_limit_;
  Classes classes_;
  FormReader reader_;
  BackOff back_off_;
  Regrouper regrouper_;
  Table<Value, Node> nodes_;
  Value first_unlisted_;
  WayId first_unannounced_{0};
  uint32_t generation_ = 0;
  std::vector<Value> worklist_;
  Match scratch_;
};

}  // namespace

Exploration explore(Graph& graph, const Budget& budget) { return Explorer(graph, budget).run(); }

}  // namespace satura
