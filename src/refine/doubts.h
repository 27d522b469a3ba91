// What a term does not say of a value: that it may be undefined, imprecise, or unsafe to compute.
//
// The changed module may have a doubt only where the original has it too.
#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "refine/terms.h"

namespace satura::refine {

enum class Flaw : uint8_t {
  undefined,  // Nothing has been stored, so any value will do in its place.
  spoilt,     // The result of an op outside its domain, which is `cond`.
  trapped,    // The same, where that is undefined behaviour.

  // These are about `term`.
  performed,  // It is computed, which may be undefined behaviour for reasons unknown.
  inherited,  // A loop's variable has the doubts of earlier trips.
  cut,        // It may be cut to 16 bits.
  kept_full,  // The original computes it in full, but the changed module only with relaxed precision.
  loosened,   // A move may take it to be no NaN.
  divergent,  // It picks a descriptor without saying NonUniform.
  partial,    // It reads neighbours, of which only those within `cond` take part.
  apart,      // It needs invocations to have reconverged, and they need not have.
};

struct Concern {
  auto operator<=>(const Concern&) const = default;

  Flaw flaw = Flaw::undefined;
  Term term;
  Cond cond = kAlways;
};

struct Doubt {
  auto operator<=>(const Doubt&) const = default;

  Concern concern;
  Cond when = kAlways;
};

// An interned set, with one doubt for each concern.
using Doubts = Handle<struct DoubtsTag>;
constexpr Doubts kNoDoubts(0);

// The doubts that hang over a whole run, since they trap or decide a branch.
using Hazards = std::map<Concern, Cond>;

// A scalar of a value, as one module has it.
struct Lane {
  bool operator==(const Lane&) const = default;

  Term term;
  Doubts doubts = kNoDoubts;
  Cond home = kAlways;      // The invocations that have computed it.
  bool is_relaxed = false;  // It comes straight from a relaxed instruction.
};

struct LaneCase {
  Cond when;
  Lane lane;
};

class DoubtSets {
 public:
  DoubtSets(Budget& budget, Conditions& conditions, Terms& terms);

  // In the order of their concerns.
  const std::vector<Doubt>& operator[](Doubts set) const { return sets_[set]; }
  Cond when(Doubts set, const Concern& concern) const;
  Cond where_undefined(Doubts set) const { return when(set, {}); }

  Doubts of(std::vector<Doubt> doubts);
  Doubts join(Doubts a, Doubts b);
  Doubts with(Doubts set, const Doubt& doubt) { return join(set, of({doubt})); }
  // Each only where `cond` holds.
  Doubts within(Doubts set, Cond cond);

  Lane undefined(Format format);
  // The lane, with a doubt that it has been cut. A constant that goes into relaxed arithmetic need only be in
  // range, since folding makes new ones.
  Lane as_cut(Lane lane, bool is_operand = false);
  bool was_ever_cut(Term term) const { return cut_terms_.contains(term); }
  // As an instruction of full precision gets it.
  Lane in_full(const Lane& lane) { return lane.is_relaxed ? as_cut(lane) : lane; }
  // The cases exclude each other, and one holds wherever `guard` does.
  Lane choose(std::span<const LaneCase> cases, Cond guard);
  Term observed(const Lane& lane);
  Lane lane_of(Term observed) const;

 private:
  Budget& budget_;
  Conditions& conditions_;
  Terms& terms_;
  StableTable<Doubts, std::vector<Doubt>> sets_;
  InternTable<Doubts> interned_;
  std::map<std::pair<Doubts, Doubts>, Doubts> joins_;
  std::map<std::pair<Doubts, Cond>, Doubts> restrictions_;
  std::set<Term> cut_terms_;
};

}  // namespace satura::refine
