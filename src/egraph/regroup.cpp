#include "egraph/regroup.h"

#include <algorithm>
#include <ranges>

#include "egraph/synthesis.h"

namespace satura {
namespace {

struct Candidate {
  Polynomial polynomial;
  Reach reach;
};

// At 16 bits no partial result may grow beyond those of the input. That leaves gathering constants.
bool is_tame(const Sum& terms) {
  const auto varying =
      std::ranges::count_if(terms, [](const Product& term) { return !term.factors.empty(); });
  return varying <= 2 && std::ranges::all_of(terms, [&](const Product& term) {
           if (term.factors.size() > 2 || std::ranges::any_of(term.factors, &Factor::is_divisor))
             return false;
           return term.scale.largest() <= 1 || (term.factors.size() < 2 && varying == 1);
         });
}

std::string_view name_of(const Reach& reach) {
  if (reach.shared_levels > 0) return "regroup_shared";
  return reach.distributes ? "distribute" : "regroup";
}

class Regrouper {
 public:
  Regrouper(Graph& graph, const Budget& budget)
      : graph_(graph), budget_(budget), flattener_(graph), is_inner_(graph.originals().size()) {}

  void run(size_t node_limit) {
    // Users come first, so that only the root of each tree is flattened.
    for (const Value value : std::views::reverse(graph_.focus().values)) {
      if (is_inner_[value] == 0 && !graph_.is_locked(value) && flattener_.can_open(value)) collect(value);
    }
    for (const Candidate& candidate : std::views::reverse(candidates_)) {
      if (graph_.body().size() >= node_limit) break;
      offer(candidate);
    }
  }

 private:
  void collect(Value root) {
    Reach reach{.most_terms = budget_.most_terms};
    add(root, reach);
    for (const Value node : flattener_.opened()) is_inner_[node] = 1;
    if (flattener_.could_distribute()) {
      reach.distributes = true;
      add(root, reach);
    }
    reach.distributes = true;
    for (reach.shared_levels = 1; reach.shared_levels <= 2 && flattener_.met_shared();
         ++reach.shared_levels) {
      add(root, reach);
    }
  }

  void add(Value root, const Reach& reach) {
    Polynomial polynomial = flattener_.flatten(root, reach);
    if (polynomial.operations == 0) return;
    pairs_.count(polynomial);
    if (polynomial.operations > 1) candidates_.push_back({std::move(polynomial), reach});
  }

  void offer(const Candidate& candidate) {
    const Polynomial& polynomial = candidate.polynomial;
    Inst root = graph_[polynomial.root];
    root.flags = polynomial.flags;
    Style style{.merges_divisors = candidate.reach.distributes};
    if (is_narrow(graph_, root)) {
      if (!is_tame(polynomial.terms)) return;
      style.factors_out = false;
    }
    if (const Value other = synthesize(graph_, polynomial, style)) {
      graph_.offer(polynomial.root, other, name_of(candidate.reach));
    }
    if (!style.factors_out || !pairs_.has_common_pair(polynomial)) return;
    style.pairs = &pairs_;
    if (const Value other = synthesize(graph_, polynomial, style))
      graph_.offer(polynomial.root, other, "share_pairs");
  }

  Graph& graph_;
  const Budget& budget_;
  Flattener flattener_;
  Table<Value, uint8_t> is_inner_;
  PairCounts pairs_;
  std::vector<Candidate> candidates_;
};

}  // namespace

void regroup(Graph& graph, const Budget& budget, size_t node_limit) {
  Regrouper(graph, budget).run(node_limit);
}

}  // namespace satura
