// Two versions of a shader agree at many inner points. As the original is executed, each of its values is
// replaced by a term of the changed module that has the same samples and is proved equal. So what follows is
// built on shared terms, and every question stays small.
#pragma once

#include <map>
#include <vector>

#include "refine/prover.h"

namespace satura::refine {

class Sweeper {
 public:
  Sweeper(Graph& graph, Prover& prover) : graph_(graph), terms_(graph.terms), prover_(prover) {}

  // The changed module computes the term, and so all its parts.
  void offer(Term term);
  bool is_offered(Term term) const { return is_offered_.contains(term) && is_offered_[term] != 0; }

  // A term that is the lane's value wherever `guard` holds. Its own, if no other is found.
  Term partner(const Lane& lane, Cond guard);
  // For when hazards have been taken back.
  void forget() { partners_.clear(); }

 private:
  using Index = std::vector<std::pair<double, Term>>;

  Term search(const Lane& lane, Cond guard);
  Term with_shared_parts(const Lane& lane, Cond guard, std::map<Term, Term>& done);
  std::vector<Term> like_number(Term term, Mask care);
  std::vector<Term> like_truth(Term term, Mask care);
  double key_of(Term term, uint32_t sample);
  const Index& index_of(uint32_t sample);

  Graph& graph_;
  Terms& terms_;
  Prover& prover_;
  Table<Term, uint8_t> is_offered_, is_met_;
  std::vector<Term> numbers_, truths_;
  std::array<Index, kSamples> indexes_;  // Of the numbers, by their value in one sample.
  Term latest_;                          // The two modules compute in much the same order.
  std::map<std::tuple<Term, Doubts, Cond>, Term> partners_;
};

}  // namespace satura::refine
