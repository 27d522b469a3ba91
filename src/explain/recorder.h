// Watches a run of the pipeline, and gathers its explanation.
#pragma once

#include <vector>

#include "egraph/search.h"
#include "explain/explanation.h"
#include "simplify/rewrite.h"

namespace satura {

// The instructions of the function that are still needed and took a way, each after those that it uses.
std::vector<Value> changed_nodes(const Search& search);

class Recorder : public RewriteWitness {
 public:
  void begin(const Rule& rule) override;
  void end(const Builder& builder, const Inst& root, Value replacement) override;
  // Adds a change for each of `changed_nodes`.
  void note(const Search& search);

  // In the order in which they were made.
  const std::vector<Change>& changes() const { return changes_; }
  // Takes the optimized module, without dead code.
  Explanation explain(const Module& module) const;

 private:
  std::vector<Link> chain_;
  std::vector<size_t> attempts_;  // Where each one that is under way starts in the chain.
  std::vector<Change> changes_;
  std::vector<Obstacle> obstacles_;
};

}  // namespace satura
