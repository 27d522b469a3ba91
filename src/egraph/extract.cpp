#include "egraph/extract.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "egraph/cheapest_trees.h"
#include "egraph/cost/pricing.h"
#include "ir/post_order.h"

namespace satura {
namespace {

// Of moves that are made together.
constexpr size_t kLargestGroup = 64;
// A round may double the arithmetic instructions, and add these.
constexpr size_t kLeastRoom = 3;
// The lookahead reaches what so many have built. The last one of a saturated search builds nothing.
constexpr uint32_t kShallowGenerations = 3;

class Extractor {
 public:
  Extractor(const Graph& graph, const Budget& budget)
      : graph_(graph),
        budget_(budget),
        goal_(graph.options().goal),
        pricing_(graph, budget),
        ledger_(pricing_.ledger()),
        choices_(graph.body().size()),
        ranks_(graph.body().size()),
        most_instructions_(ledger_.total().instructions + kLeastRoom + graph.focus().values.size()),
        work_limit_(ledger_.work() + uint64_t{budget.steps_per_node} * (graph.focus().values.size() + 64)) {
    std::iota(ranks_.begin(), ranks_.end(), 0);
  }

  Choices run(bool is_deep) {
    const int64_t start = ledger_.total().price;
    if (is_deep) seed(cheapest_trees(graph_, goal_));
    for (uint32_t sweep = 0; sweep < budget_.sweeps; ++sweep) {
      const int64_t before = ledger_.total().price;
      for (const Value node : graph_.focus().values) {
        if (!graph_.first_way(node) || !pricing_.is_needed(node)) continue;
        improve(node, budget_.lookahead, true);
        commit();
      }
      climb();
      if (ledger_.total().price == before) break;
    }
    return ledger_.total().price < start ? std::move(choices_) : Choices();
  }

 private:
  struct Move {
    Value node;
    WayId way;
  };

  // A move that did not pay alone. It would pay better if others shared a step that it brings in, or gave up
  // one that it gives up.
  struct Hope {
    StepId step;
    Move move;
    int64_t loss;
  };

  struct Mark : Ledger::Mark {
    size_t undo;
  };

  struct Visit {
    Value node;
    std::span<const Value> operands_left;
  };

  bool has_budget() const { return ledger_.work() + visits_ < work_limit_; }
  Mark mark() const { return {ledger_.mark(), undo_.size()}; }
  Value target(const Move& move) const { return move.way ? graph_[move.way].node : move.node; }

  bool is_better_than(const Total& old) const {
    const Total& now = ledger_.total();
    return now.price < old.price &&
           now.instructions <= (goal_ == Goal::speed ? most_instructions_ : old.instructions);
  }

  void commit() {
    undo_.clear();
    ledger_.commit();
  }

  void roll_back(const Mark& to) {
    for (; undo_.size() > to.undo; undo_.pop_back()) {
      rank_below(undo_.back());
      choices_[undo_.back().node] = undo_.back().way;
    }
    ledger_.roll_back(to);
  }

  std::span<const Value> operands(const Move& move) const {
    if (move.way) return {&graph_[move.way].node, 1};
    return graph_.is_computed(move.node) ? graph_[move.node].args() : std::span<const Value>();
  }

  // No node ranks below one that its chosen form uses, so the search for a cycle ends at a lower rank.
  // Returns false if the move would close one.
  bool rank_below(const Move& move) {
    const uint32_t rank = ranks_[move.node];
    ++epoch_;
    path_.clear();
    for (Visit visit{move.node, operands(move)}; !visit.operands_left.empty() || !path_.empty();) {
      if (visit.operands_left.empty()) {
        ranks_[visit.node] = rank;
        visit = path_.back();
        path_.pop_back();
        continue;
      }
      const Value next = visit.operands_left.front();
      visit.operands_left = visit.operands_left.subspan(1);
      if (next == move.node) return false;
      if (ranks_[next] < rank || !graph_.is_computed(next) ||
          std::exchange(seen_.grow_to(next), epoch_) == epoch_)
        continue;
      ++visits_;
      path_.push_back(std::exchange(visit, {next, operands({next, choices_[next]})}));
    }
    return true;
  }

  // Makes the move, and then improves the nodes that it has brought in.
  // NOLINTBEGIN(misc-no-recursion): as deep as the lookahead.
  bool make(const Move& move, uint32_t lookahead) {
    if (move.way == choices_[move.node] || !rank_below(move)) return false;
    const size_t first = ledger_.journal().size();
    undo_.push_back({move.node, std::exchange(choices_[move.node], move.way)});
    pricing_.choose(move.node, target(move));
    const size_t past = ledger_.journal().size();
    for (size_t i = first; i < past && lookahead > 0; ++i) {
      const auto [step, change] = ledger_.journal()[i];
      if (change > 0 && ledger_[step].is_wire && ledger_.users(step) == 1 && is_new(step, first, past)) {
        improve(pricing_.node_of(step), lookahead - 1, false);
      }
    }
    return true;
  }

  bool is_new(StepId step, size_t first, size_t past) {
    const auto entries = ledger_.journal().subspan(first, past - first);
    return std::ranges::none_of(
        entries, [&](const Ledger::Entry& entry) { return entry.step == step && entry.change < 0; });
  }

  void attempt(const Move& move, uint32_t lookahead, bool keeps_hope) {
    const Mark start = mark();
    if (!has_budget() || !make(move, lookahead) || is_better_than(start.total)) return;
    if (keeps_hope) note_hopes(move, start);
    roll_back(start);
  }

  void improve(Value node, uint32_t lookahead, bool keeps_hope) {
    const bool had_moved = bool{choices_[node]};
    for (WayId way = graph_.first_way(node); way; way = graph_[way].next)
      attempt({node, way}, lookahead, keeps_hope);
    if (had_moved) attempt({node, {}}, lookahead, keeps_hope);
  }
  // NOLINTEND(misc-no-recursion)

  // A move at a time cannot follow a long chain of steps that gain nothing on the way.
  void seed(const Choices& trees) {
    attempt_trees(graph_.focus().roots, trees, true);
    for (const Value& node : graph_.focus().values) {
      if (trees[node] != choices_[node] && pricing_.is_needed(node) && has_budget())
        attempt_trees({&node, 1}, trees, false);
    }
  }

  // Operands move first, so that no move closes a cycle.
  void attempt_trees(std::span<const Value> roots, const Choices& trees, bool moves_originals) {
    const Mark start = mark();
    const uint32_t epoch = ++tree_epoch_;
    for (const Value root : roots) {
      const auto is_done = [&](Value node) {
        return planted_.grow_to(node) == epoch ||
               (!moves_originals && node != root && graph_.is_original(node));
      };
      post_order(
          root,
          [&](Value node) {
            return operands({node, trees[node]});
          },
          is_done,
          [&](Value node) {
            planted_[node] = epoch;
            ++visits_;
            make({node, trees[node]}, 0);
          });
    }
    if (!is_better_than(start.total)) roll_back(start);
    commit();
  }

  void note_hopes(const Move& move, const Mark& start) {
    const auto entries = ledger_.journal().subspan(start.journal);
    for (const auto& [step, change] : entries) changes_.grow_to(pricing_.node_of(step)) += change;
    const int64_t loss = ledger_.total().price - start.total.price;
    for (const Ledger::Entry& entry : entries) {
      const int32_t change = std::exchange(changes_[pricing_.node_of(entry.step)], 0);
      const auto users = static_cast<int32_t>(ledger_.users(entry.step));
      if (users > 0 && (change < 0 || change == users)) hopes_.push_back({entry.step, move, loss});
    }
  }

  // Goes uphill: makes the moves that hope for the same step together, and keeps them if the whole pays.
  void climb() {
    std::ranges::stable_sort(hopes_, {}, &Hope::step);
    std::vector<uint64_t> tried;
    std::vector<Hope> group;
    for (auto next = hopes_.begin(); next != hopes_.end() && has_budget();) {
      group.clear();
      for (const StepId step = next->step; next != hopes_.end() && next->step == step; ++next) {
        if (group.empty() || group.back().move.node != next->move.node) {
          group.push_back(*next);
        } else if (next->loss < group.back().loss) {
          group.back() = *next;
        }
      }
      if (group.size() < 2 || group.size() > kLargestGroup) continue;
      uint64_t key = 0;
      for (const Hope& hope : group) key = hash_mix(key, hope.move.way.index);
      constexpr size_t kRemembered = 32;
      if (std::count(tried.end() - std::min(tried.size(), kRemembered), tried.end(), key) > 0) continue;
      tried.push_back(key);
      attempt_together(group);
    }
    hopes_.clear();
  }

  void attempt_together(std::span<const Hope> group) {
    const Mark start = mark();
    SmallVector<Move> back;
    for (const Hope& hope : group) {
      const Move old{hope.move.node, choices_[hope.move.node]};
      if (pricing_.is_needed(old.node) && make(hope.move, budget_.lookahead)) back.push_back(old);
    }
    if (back.size() > 2) {
      for (const Move& move : back) attempt(move, 0, false);
    }
    if (!is_better_than(start.total)) roll_back(start);
    commit();
  }

  const Graph& graph_;
  const Budget& budget_;
  Goal goal_;
  Pricing pricing_;
  Ledger& ledger_;
  Choices choices_;
  std::vector<Move> undo_;
  std::vector<Hope> hopes_;
  Table<Value, int32_t> changes_;

  Table<Value, uint32_t> ranks_, seen_, planted_;
  uint32_t epoch_ = 0, tree_epoch_ = 0;
  std::vector<Visit> path_;

  int64_t most_instructions_;
  uint64_t work_limit_, visits_ = 0;
};

}  // namespace

Choices extract(const Graph& graph, const Budget& budget, const Exploration& exploration) {
  return graph.has_ways() ? Extractor(graph, budget).run(exploration.generations > kShallowGenerations)
                          : Choices();
}

}  // namespace satura
