// Whether the original has a doubt wherever the changed module has one.
#include <algorithm>

#include "refine/prover.h"

namespace satura::refine {

// Those of the lane, and then the hazards.
std::vector<Doubt> Prover::known_doubts(Flaw first, Flaw last) const {
  std::vector<Doubt> doubts;
  if (!assumed_) return doubts;
  for (const Doubt& doubt : graph_.doubts[assumed_]) {
    if (doubt.concern.flaw >= first && doubt.concern.flaw <= last) doubts.push_back(doubt);
  }
  if (hazards_ == nullptr) return doubts;
  for (auto at = hazards_->lower_bound({first, Term(0), kNever});
       at != hazards_->end() && at->first.flaw <= last; ++at)
    doubts.push_back({at->first, at->second});
  graph_.budget.spend(doubts.size());
  return doubts;
}

bool Prover::is_ruled_out(Cond cond, Cond where) {
  start(Effort::quick);
  const Scope scope(*this, Doubts());
  return is_impossible(cond, where);
}

bool Prover::has_hazard(const Doubt& doubt) {
  start(Effort::thorough);
  const Scope scope(*this, kNoDoubts);
  return is_covered(doubt, kAlways);
}

bool Prover::is_covered(const Doubt& doubt, Cond where) {
  const Concern& concern = doubt.concern;
  if (concern.cond == kNever) return true;
  Cond open = conditions_.both(where, doubt.when);
  if (assumed_) open = conditions_.unless(open, graph_.doubts.when(assumed_, concern));
  if (assumed_ && hazards_ != nullptr && hazards_->contains(concern))
    open = conditions_.unless(open, hazards_->at(concern));
  if (open == kNever) return true;

  if (concern.flaw <= Flaw::trapped) {
    // An undefined value is no excuse for undefined behaviour, but a branch on one is a hazard like any
    // other.
    const std::vector<Term> atoms = conditions_.atoms_of(concern.cond);
    Cond bad = conditions_.both(open, concern.cond);
    for (const auto& [known, when] : known_doubts(Flaw::undefined, Flaw::trapped)) {
      const bool is_related =
          known.cond == kAlways || std::ranges::binary_search(atoms, conditions_[known.cond].atom) ||
          (!atoms.empty() &&
           conditions_.simplify(concern.cond, conditions_.negation(known.cond)) != concern.cond);
      if (!is_related) continue;
      bad = conditions_.unless(bad, conditions_.both(when, known.cond));
      if (bad == kNever) return true;
      if (known.cond == kAlways) open = conditions_.unless(open, when);
    }
    if (is_impossible(concern.cond, open, Means::any_excuse) ||
        is_impossible(bad, kAlways, Means::any_excuse))
      return true;
  } else {
    for (const auto& [known, when] : known_doubts(concern.flaw, concern.flaw)) {
      const Cond shared = conditions_.both(open, when);
      if (shared == kNever || terms_[known.term].format != terms_[concern.term].format) continue;
      const Mask care = graph_.samples.mask(shared) != 0 ? graph_.samples.mask(shared) : kAllSamples;
      if ((care & ~graph_.samples.agreement(known.term, concern.term)) != 0 ||
          !is_impossible(conditions_.negation(concern.cond), known.cond) ||
          !same(known.term, concern.term, shared))
        continue;
      open = conditions_.unless(open, when);
      if (open == kNever) return true;
    }
    if (is_impossible(open, kAlways, Means::any_excuse)) return true;
  }
  if (!obstacle_.flaw)
    obstacle_ = {concern.flaw, concern.term ? concern.term : conditions_[concern.cond].atom};
  return false;
}

}  // namespace satura::refine
