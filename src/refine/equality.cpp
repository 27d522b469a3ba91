// Equality from the top down: choices case by case, numbers by algebra, and all else by its arguments.
#include <algorithm>
#include <utility>

#include "refine/prover.h"

namespace satura::refine {
namespace {

constexpr int kMostDepth = 400;
constexpr std::array<uint64_t, 3> kStepsByEffort = {60'000, 1'500'000, 30'000'000};

}  // namespace

Prover::Scope::Scope(Prover& prover, Doubts assumed)
    : prover_(prover), outer_(std::exchange(prover.assumed_, assumed)) {
  ++prover_.depth_;
}

Prover::Scope::~Scope() {
  prover_.assumed_ = outer_;
  --prover_.depth_;
}

void Prover::forget() {
  equalities_.clear();
  impossibilities_.clear();
}

void Prover::start(Effort effort) {
  effort_ = effort;
  last_step_ = graph_.budget.spent() + kStepsByEffort[static_cast<size_t>(effort)];
  obstacle_ = {};
}

bool Prover::is_spent() const { return graph_.budget.spent() > last_step_ || depth_ > kMostDepth; }

bool Prover::has_value(const Lane& original, Term changed, Cond where, Effort effort) {
  start(effort);
  const Scope scope(*this, original.doubts);
  return same(original.term, changed,
              conditions_.unless(where, graph_.doubts.where_undefined(original.doubts)));
}

bool Prover::refines(const Lane& original, const Lane& changed, Cond where) {
  start(Effort::thorough);
  return same_lane(graph_.doubts.in_full(original), graph_.doubts.in_full(changed), where);
}

bool Prover::same_lane(const Lane& original, const Lane& changed, Cond where) {
  const Scope scope(*this, original.doubts);
  const DoubtSets& sets = graph_.doubts;
  where = conditions_.unless(where, sets.where_undefined(original.doubts));
  if (!same(original.term, changed.term, conditions_.unless(where, sets.where_undefined(changed.doubts))))
    return false;
  if (original.doubts == changed.doubts) return true;
  const auto is_cut = [](const Doubt& doubt) { return doubt.concern.flaw == Flaw::cut; };
  for (const auto& [concern, when] : sets[original.doubts]) {
    if (concern.flaw == Flaw::kept_full && conditions_.both(where, when) != kNever &&
        std::ranges::any_of(sets[changed.doubts], is_cut)) {
      obstacle_ = {concern.flaw, concern.term};
      return false;
    }
  }
  return std::ranges::all_of(sets[changed.doubts],
                             [&](const Doubt& doubt) { return is_covered(doubt, where); });
}

// A few samples may be outside a domain, or on a step.
bool Prover::may_agree(Mask agreement, Cond where) {
  const Mask care = graph_.samples.mask(where);
  return effort_ == Effort::thorough || std::popcount(care & ~agreement) * 4 <= std::popcount(care);
}

bool Prover::same(Term original, Term changed, Cond where) {
  if (original == changed || where == kNever) return true;
  original = terms_.narrow(original, where);
  changed = terms_.narrow(changed, where);
  if (original == changed) return true;
  if (terms_[original].format != terms_[changed].format || is_spent()) return false;

  const std::tuple key(original, changed, where, assumed_);
  if (const auto known = equalities_.find(key);
      known != equalities_.end() && (!known->second || *known->second >= effort_))
    return !known->second;
  const Scope scope(*this, assumed_);
  const Obstacle before = obstacle_;
  const bool is_same = may_agree(graph_.samples.agreement(original, changed), where) &&
                       same_by_cases(original, changed, where);
  equalities_[key] = is_same ? Verdict() : effort_;
  if (is_same) obstacle_ = before;
  if (!is_same && !obstacle_.term && !obstacle_.flaw) obstacle_ = {{}, original, changed};
  return is_same;
}

bool Prover::same_by_cases(Term original, Term changed, Cond where) {
  const Node &a = terms_[original], &b = terms_[changed];
  if (a.kind == Kind::observed && b.kind == Kind::observed)
    return same_lane(graph_.doubts.lane_of(original), graph_.doubts.lane_of(changed), where);
  if (a.format == kBoolean)
    return is_impossible(conditions_.differ(terms_.cond_of(original), terms_.cond_of(changed)), where);

  if (a.kind == Kind::choice || b.kind == Kind::choice) {
    const bool splits_original = a.kind == Kind::choice;
    return std::ranges::all_of(terms_.cases_of(splits_original ? original : changed), [&](const Case& one) {
      const Cond inner = conditions_.both(where, one.when);
      if (inner == kNever) return true;
      const auto agrees = [&] {
        return splits_original ? same(one.term, changed, inner) : same(original, one.term, inner);
      };
      if (graph_.samples.mask(inner) != 0) return agrees();
      return is_impossible(one.when, where) || agrees();
    });
  }
  if (a.format == kToken) return is_congruent(original, changed, where, false);
  if (!a.format.is_float()) return same_number(original, changed, where);

  // What the original only moves may be an integer, or a denormal, that arithmetic would spoil.
  const bool is_rounded = a.kind == Kind::constant && (b.kind != Kind::constant || a.radius + b.radius > 0);
  if (is_computed(a.kind) || is_rounded) return same_number(original, changed, where);
  if (a.kind == Kind::pick || b.kind == Kind::pick) {
    if (is_congruent(original, changed, where, false)) return true;
    return a.kind == Kind::pick ? same(terms_.choice(cases_within(original)), changed, where)
                                : same(original, terms_.choice(cases_within(changed)), where);
  }
  return is_congruent(original, changed, where, false);
}

bool Prover::same_number(Term a, Term b, Cond where) {
  const Polynomial difference = Polynomial(graph_, a) - Polynomial(graph_, b);
  return vanishes(difference, where);
}

bool Prover::is_congruent(Term original, Term changed, Cond where, bool either_way) {
  const Node &a = terms_[original], &b = terms_[changed];
  if (a.kind != b.kind || a.payload != b.payload || a.format != b.format || a.args.size() != b.args.size() ||
      a.kind == Kind::constant || a.kind == Kind::choice)
    return false;
  // What holds in this invocation need not hold in the others.
  const Reach reach = a.kind == Kind::apply ? terms_.name_of(original).reach : Reach::own;
  const Scope scope(*this, reach == Reach::own || !assumed_ ? assumed_ : kNoDoubts);
  const auto agree = [&](Term x, Term y) {
    if (x == y) return true;
    if ((is_computed(a.kind) || a.kind >= Kind::is_zero || a.kind == Kind::to_integer) &&
        terms_[x].format.is_float()) {
      return terms_[x].format == terms_[y].format && may_agree(graph_.samples.agreement(x, y), where) &&
             same_number(x, y, where);
    }
    return same(x, y, where) && (!either_way || same(y, x, where));
  };
  if (reach != Reach::own) where = kAlways;
  if (reach == Reach::tangle) {
    if (!same(a.args[0], b.args[0], where)) return false;
    where = terms_.cond_of(a.args[0]);
  }
  if (std::ranges::equal(a.args, b.args, agree)) return true;
  const bool commutes = a.kind == Kind::lesser || a.kind == Kind::greater ||
                        (a.kind >= Kind::bit_and && a.kind <= Kind::bit_xor);
  return commutes && agree(a.args[0], b.args[1]) && agree(a.args[1], b.args[0]);
}

bool Prover::look_alike(Term x, Term y, Mask care) {
  const Node &a = terms_[x], &b = terms_[y];
  graph_.budget.spend(4);
  if (a.kind != b.kind || a.payload != b.payload || a.format != b.format || a.kind <= Kind::symbol)
    return false;
  const auto agree = [&](Term p, Term q) {
    if (p == q || terms_[p].format != terms_[q].format) return p == q;
    const Mask differs = ~graph_.samples.agreement(p, q);
    if (std::popcount(care) > 2) return std::popcount(differs & care) * 4 <= std::popcount(care);
    const Support shared = terms_[p].support & terms_[q].support;
    return (differs & care) == 0 &&
           (differs == 0 || shared == terms_[p].support || shared == terms_[q].support);
  };
  return a.format == kBoolean ? std::ranges::equal(a.args, b.args, agree)
                              : agree(x, y) || (care == 0 && std::ranges::equal(a.args, b.args, agree));
}

// Inside a polynomial or a condition, nothing says which side an atom is from. Without samples it is a wild
// guess.
bool Prover::are_twins(Term x, Term y, Cond where) {
  const auto outer = std::tuple(effort_, obstacle_);
  const bool is_wild = graph_.samples.mask(where) == 0 &&
                       (terms_[x].format == kBoolean || graph_.samples.agreement(x, y) != kAllSamples);
  if (is_wild) effort_ = effort_ == Effort::thorough ? Effort::quick : Effort::algebra;
  const bool is_same = is_congruent(std::max(x, y), std::min(x, y), where, true);
  std::tie(effort_, obstacle_) = outer;
  return is_same;
}

// Whether it tests one number in two spellings, with opposite results.
bool Prover::has_contrary_atoms(Cond focus, Cond where) {
  Cond whole = conditions_.both(focus, where);
  const Mask care = graph_.samples.mask(where);
  if (graph_.samples.mask(whole) != 0) return false;
  const std::vector<Term> atoms = conditions_.atoms_of(whole);
  for (const Term atom : conditions_.atoms_of(conditions_.simplify(focus, where))) {
    for (const Term other : atoms) {
      if (atom == other || !look_alike(atom, other, care)) continue;
      const Cond rest =
          conditions_.unless(whole, conditions_.differ(conditions_.of(atom), conditions_.of(other)));
      if (rest != whole && are_twins(atom, other, where)) whole = rest;
      if (whole == kNever) return true;
    }
  }
  return false;
}

bool Prover::is_impossible(Cond focus, Cond where, Means means) {
  const Cond whole = conditions_.both(focus, where);
  if (whole == kNever) return true;
  if (is_spent()) return false;
  const std::tuple key(focus, where, assumed_, means);
  if (const auto known = impossibilities_.find(key);
      known != impossibilities_.end() && (!known->second || *known->second >= effort_))
    return !known->second;

  impossibilities_[key] = effort_;
  const bool is_proved = (means != Means::solver && has_contrary_atoms(focus, where)) ||
                         (effort_ != Effort::algebra && ask_solver(focus, where, means == Means::any_excuse));
  if (is_proved) impossibilities_[key] = Verdict();
  return is_proved;
}

// An op outside its domain may give any value, but shaders rely on what drivers give. So equality assumes a
// doubt away only if some sample shows that it does not always hold.
bool Prover::ask_solver(Cond focus, Cond where, bool assumes_all) {
  std::vector<Doubt> ruled_out = known_doubts(Flaw::spoilt, Flaw::trapped);
  std::erase_if(ruled_out, [&](const Doubt& doubt) {
    return doubt.concern.cond == kAlways ||
           (!assumes_all && graph_.samples.mask(doubt.concern.cond) == kAllSamples);
  });
  const auto is_inexact = [&](Term term) {
    return assumed_ && graph_.doubts.when(assumed_, {Flaw::cut, term}) != kNever;
  };
  return solver_.is_impossible({.focus = conditions_.simplify(focus, where),
                                .where = where,
                                .ruled_out = ruled_out,
                                .is_inexact = is_inexact,
                                .is_thorough = effort_ == Effort::thorough});
}

}  // namespace satura::refine
