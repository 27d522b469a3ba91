// Conditions, as reduced ordered decision diagrams over boolean terms. Two conditions that are the same
// function of their atoms have one handle, however the branches, flags and selects behind them were arranged.
#pragma once

#include <span>
#include <vector>

#include "refine/budget.h"
#include "support/handle.h"
#include "support/intern_table.h"

namespace satura::refine {

using Term = Handle<struct TermTag>;
using Cond = Handle<struct CondTag>;

constexpr Cond kNever(0), kAlways(1);

class Conditions {
 public:
  struct Node {
    bool operator==(const Node&) const = default;

    Term atom;  // Older atoms are nearer the root. None for the two constants.
    Cond yes, no;
  };

  explicit Conditions(Budget& budget);

  Node operator[](Cond cond) const { return nodes_[cond]; }
  Cond of(Term atom) { return node({atom, kAlways, kNever}); }

  Cond choose(Cond test, Cond yes, Cond no);
  Cond negation(Cond a) { return choose(a, kNever, kAlways); }
  Cond both(Cond a, Cond b) { return a < b ? choose(a, b, kNever) : choose(b, a, kNever); }
  Cond either(Cond a, Cond b) { return a < b ? choose(a, kAlways, b) : choose(b, kAlways, a); }
  Cond unless(Cond a, Cond b) { return choose(b, kNever, a); }
  Cond differ(Cond a, Cond b) { return choose(a, negation(b), b); }
  bool implies(Cond a, Cond b) { return unless(a, b) == kNever; }

  // A condition that agrees with `cond` wherever `care` holds, and has no atom that `cond` lacks.
  Cond simplify(Cond cond, Cond care);
  // What it says of these atoms alone, which are in order. `cond` implies that.
  Cond project(Cond cond, std::span<const Term> atoms);
  // In order.
  std::vector<Term> atoms_of(Cond cond) const;

 private:
  struct Result {
    Cond a, b, c, result;
  };

  Cond node(const Node& wanted);
  Cond arm(Cond cond, Term atom, bool truth) const;
  Result& cached(Cond a, Cond b, Cond c);

  Budget& budget_;
  Table<Cond, Node> nodes_;
  InternTable<Cond> interned_;
  std::vector<Result> cache_;
};

}  // namespace satura::refine
