// Other groupings of each tree of sums and products. It flattens the tree with more and more reach, and
// builds each result again.
#pragma once

#include <utility>
#include <vector>

#include "egraph/budget.h"
#include "egraph/generate/flatten.h"
#include "egraph/generate/pairs.h"

namespace satura {

class Regrouper {
 public:
  Regrouper(Graph& graph, const Budget& budget, size_t node_limit)
      : graph_(graph), budget_(budget), node_limit_(node_limit), flattener_(graph) {}

  // Takes all the trees that have come since the last call together, so that they can share pairs.
  void run();

 private:
  struct Candidate {
    Value root;
    Polynomial polynomial;
    Reach reach;
  };

  void collect_new_roots();
  void collect(Value root);
  Flattener::Leads add(Value root, const Reach& reach);
  std::string_view name_of(const Candidate& candidate) const;
  void offer(const Candidate& candidate);
  void split_lanes(Value root, const Factor& mixed);

  Graph& graph_;
  const Budget& budget_;
  size_t node_limit_;
  Flattener flattener_;
  Table<Value, uint8_t> is_inner_;
  Value first_unseen_;
  PairCounts pairs_;
  SmallVector<uint64_t> keys_;  // Of the polynomials of the root at hand.
  std::vector<Candidate> candidates_;
  std::vector<std::pair<Value, Factor>> splits_;
};

}  // namespace satura
