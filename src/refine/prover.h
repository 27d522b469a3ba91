// Decides whether a term of the changed module may stand for one of the original. "No" may be wrong, and
// "yes" may not.
#pragma once

#include <map>
#include <tuple>

#include "refine/polynomial.h"
#include "refine/solver.h"

namespace satura::refine {

enum class Effort : uint8_t {
  algebra,   // Without the solver.
  quick,     // For a guess.
  thorough,  // For what the proof needs.
};

// The three cases of a real exclude each other.
struct Sign {
  Cond negative, zero, positive;
};

class Prover {
 public:
  explicit Prover(Graph& graph)
      : graph_(graph), terms_(graph.terms), conditions_(graph.conditions), solver_(graph) {}

  // The original's hazards, which may grow. Where one traps, anything may be assumed.
  void assume(const Hazards& hazards) { hazards_ = &hazards; }
  // For when hazards have been taken back.
  void forget();

  // Whether the term is the lane's value wherever that is defined.
  bool has_value(const Lane& original, Term changed, Cond where, Effort effort);
  // Whether it has the lane's value, and no doubts of its own.
  bool refines(const Lane& original, const Lane& changed, Cond where);
  // Whether the condition cannot hold there, with nothing assumed.
  bool is_ruled_out(Cond cond, Cond where);
  // Whether the original has this hazard too.
  bool has_hazard(const Doubt& doubt);

  // Of `a - b`. Differences that are multiples of each other share their atoms.
  Sign compare(Term a, Term b);

  // Why the latest of the above gave "no": a doubt, or else the original's term where the two sides part.
  struct Obstacle {
    std::optional<Flaw> flaw;
    Term term, other;
  };
  const Obstacle& obstacle() const { return obstacle_; }

 private:
  // Sets what may be assumed and spent, until it ends.
  class Scope {
   public:
    Scope(Prover& prover, Doubts assumed);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Prover& prover_;
    Doubts outer_;
  };

  void start(Effort effort);
  bool is_spent() const;

  // equality.cpp
  bool same(Term original, Term changed, Cond where);
  bool same_by_cases(Term original, Term changed, Cond where);
  bool same_lane(const Lane& original, const Lane& changed, Cond where);
  bool same_number(Term a, Term b, Cond where);
  bool is_congruent(Term original, Term changed, Cond where, bool either_way);
  enum class Means : uint8_t {
    solver,      // For a test that has just been made up.
    any,         // Also the pairing of atoms.
    any_excuse,  // Also the doubts that hold on every sample.
  };
  bool is_impossible(Cond focus, Cond where, Means means = Means::any);
  bool has_contrary_atoms(Cond focus, Cond where);
  bool ask_solver(Cond focus, Cond where, bool assumes_all);
  bool look_alike(Term x, Term y, Mask care);
  bool are_twins(Term x, Term y, Cond where);
  bool may_agree(Mask agreement, Cond where);

  // algebra.cpp
  bool vanishes(Polynomial difference, Cond where);
  bool vanishes_in_each(std::span<const Case> cases, const std::vector<Polynomial>& factors, Cond where);
  bool vanishes_by_solver(const Polynomial& difference, Cond where);
  std::optional<Polynomial> definition_of(Term atom, Cond where);
  std::optional<Polynomial> in_terms_of_another(Term atom, const Polynomial& difference, Cond where);
  std::optional<Polynomial> as_multiple_of(Term atom, Term other, Cond where);
  std::optional<Polynomial> reduced(Term atom, const Polynomial& difference, Cond where);
  std::vector<Case> cases_within(Term atom);
  std::map<Term, Term> constants_in(Cond where);

  // coverage.cpp
  bool is_covered(const Doubt& doubt, Cond where);
  // Whether the original is undefined wherever an identity fails, as x / x = 1 does at zero.
  bool is_excused(Cond bad, Cond where) { return is_covered({{Flaw::spoilt, {}, bad}}, where); }
  std::vector<Doubt> known_doubts(Flaw first, Flaw last) const;

  // signs.cpp
  Sign sign_of(Term difference);
  std::optional<Sign> sign_by_shape(Term difference);
  std::optional<double> ratio_of(Term a, Term b, Mask where);
  Polynomial as_factor(Format format, double estimate);

  Graph& graph_;
  Terms& terms_;
  Conditions& conditions_;
  Solver solver_;
  const Hazards* hazards_ = nullptr;

  // The doubts of the original's lane. None while nothing at all may be assumed, not even the hazards.
  Doubts assumed_;
  Effort effort_ = Effort::algebra;
  uint64_t last_step_ = 0;
  int depth_ = 0;
  Obstacle obstacle_;

  // The effort that was not enough, or none for a proof.
  using Verdict = std::optional<Effort>;
  std::map<std::tuple<Term, Term, Cond, Doubts>, Verdict> equalities_;
  std::map<std::tuple<Cond, Cond, Doubts, Means>, Verdict> impossibilities_;
  std::map<Term, Sign> signs_;
  std::multimap<double, Term> differences_;  // Those with atoms of their own, by a key that ignores scale.
};

}  // namespace satura::refine
