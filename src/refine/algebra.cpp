// Shows that a difference is zero by rewriting it backwards: its newest atom gives way to its definition,
// again and again. What both sides share cancels before its turn comes, so the polynomial stays small.
#include <algorithm>
#include <cmath>

#include "ir/ops.h"
#include "refine/numbers.h"
#include "refine/prover.h"

namespace satura::refine {
namespace {

constexpr size_t kMostMonomials = 2000;
// How far below the atoms of a difference a known constant is looked for.
constexpr int kMostRebuilt = 200;

}  // namespace

bool Prover::vanishes(Polynomial difference, Cond where) {
  const Scope scope(*this, assumed_);
  const Mask zeros = difference.zeros();
  bool tries_factors = true;
  std::set<Term> stuck;
  std::optional<Polynomial> first_stuck;
  while (!difference.is_zero()) {
    const Term atom = difference.newest_atom_but(stuck);
    if (is_spent() || difference.monomials().size() > kMostMonomials || !atom) break;
    std::vector<Polynomial> factors = difference.by_powers_of(atom);

    // In m * (x - y), with x = y, it does not matter what m is.
    const auto cancels = [&](const Polynomial& factor) { return factor.seems_to_cancel(zeros); };
    if (tries_factors && std::ranges::all_of(factors, cancels)) {
      if (std::ranges::all_of(factors, [&](const Polynomial& factor) { return vanishes(factor, where); }))
        return true;
      if (zeros == kAllSamples && terms_[atom].kind != Kind::choice) break;
      tries_factors = false;
    }

    std::optional<Polynomial> value = in_terms_of_another(atom, difference, where);
    if (!value) value = definition_of(atom, where);
    if (value) {
      difference = Polynomial::of_powers(std::move(factors), *value);
    } else if (const std::vector<Case> cases = cases_within(atom); !cases.empty()) {
      return vanishes_in_each(cases, factors, where);
    } else if (std::optional<Polynomial> simpler = reduced(atom, difference, where)) {
      difference = std::move(*simpler);
    } else {
      stuck.insert(atom);
      if (!first_stuck) first_stuck = difference;
    }
  }
  return difference.is_zero() || vanishes_by_solver(first_stuck.value_or(difference), where);
}

bool Prover::vanishes_in_each(std::span<const Case> cases, const std::vector<Polynomial>& factors,
                              Cond where) {
  return std::ranges::all_of(cases, [&](const Case& one) {
    const Cond inner = conditions_.both(where, one.when);
    if (inner == kNever) return true;
    const Polynomial difference = Polynomial::of_powers(factors, Polynomial(graph_, one.term));
    if (difference.is_zero()) return true;
    if (graph_.samples.mask(inner) != 0)
      return may_agree(difference.zeros(), inner) && vanishes(difference, inner);
    if (difference.zeros() == kAllSamples)
      return vanishes(difference, inner) || is_impossible(one.when, where);
    return is_impossible(one.when, where) || vanishes_by_solver(difference, inner) ||
           vanishes(difference, inner);
  });
}

bool Prover::vanishes_by_solver(const Polynomial& difference, Cond where) {
  if (is_spent()) return false;
  const Format format = difference.format();
  // Under `x == 3`, an optimizer may have put 3 for x.
  if (const std::map<Term, Term> constants = constants_in(where); !constants.empty()) {
    std::map<Term, Term> done;
    int left = kMostRebuilt;
    const auto replace = [&](Term term) {
      const auto found = constants.find(term);
      return found != constants.end()                        ? found->second
             : term < constants.begin()->first || --left < 0 ? term
                                                             : Term();
    };
    Polynomial known = difference;
    bool has_changed = false;
    for (const Term atom : difference.atoms()) {
      const Term rebuilt = terms_.rebuild(atom, replace, done);
      if (rebuilt == atom || known.is_zero()) continue;
      known = Polynomial::of_powers(known.by_powers_of(atom), Polynomial(graph_, rebuilt));
      has_changed = true;
    }
    if (has_changed && left >= 0 && vanishes(known, where)) return true;
  }
  if (effort_ == Effort::algebra) return false;
  const Term term = difference.as_term();
  if (!term) return false;
  const Cond is_zero = format.is_float() ? terms_.test(Kind::is_zero, {term})
                                         : terms_.test(Kind::equal, {term, terms_.constant(format, 0)});
  return is_impossible(conditions_.negation(is_zero), where, Means::solver);
}

std::map<Term, Term> Prover::constants_in(Cond where) {
  std::map<Term, Term> constants;
  for (const Term atom : conditions_.atoms_of(where)) {
    const Node& test = terms_[atom];
    if ((test.kind != Kind::equal && test.kind != Kind::is_zero) ||
        !conditions_.implies(where, conditions_.of(atom)))
      continue;
    const Node& left = terms_[test.args[0]];
    if (test.kind == Kind::equal) {
      if (terms_.bits_of(test.args[1])) constants[test.args[0]] = test.args[1];
    } else if (left.kind == Kind::add && terms_.value_of(left.args[1]) &&
               is_computed(terms_[left.args[0]].kind)) {
      constants[left.args[0]] = terms_.negated(left.args[1]);
    }
  }
  return constants;
}

std::optional<Polynomial> Prover::definition_of(Term atom, Cond where) {
  const Node& node = terms_[atom];
  const auto of = [&](Term term) { return Polynomial(graph_, term); };
  if (node.kind == Kind::add) return of(node.args[0]) + of(node.args[1]);
  if (node.kind == Kind::multiply) return of(node.args[0]) * of(node.args[1]);
  if (const Term narrower = terms_.narrow(atom, where); terms_[narrower].kind != node.kind)
    return of(narrower);
  if (node.kind == Kind::bit_xor &&
      terms_.bits_of(node.args[1]) == terms_.bits_of(terms_.constant(node.format, ~uint64_t{0})))
    return of(node.args[1]) - of(node.args[0]);
  // The layers of a network have too many of these to take case by case.
  if ((node.kind == Kind::lesser || node.kind == Kind::greater) && terms_.value_of(node.args[1]) == 0.0) {
    const Polynomial size = of(terms_.make(Kind::magnitude, {node.args[0]}));
    return (node.kind == Kind::lesser ? of(node.args[0]) - size : of(node.args[0]) + size) *
           Polynomial::real(graph_, node.format, 0.5);
  }
  if ((node.kind == Kind::from_signed || node.kind == Kind::from_unsigned) &&
      terms_[node.args[0]].kind == Kind::to_integer) {
    const Term whole = terms_[node.args[0]].args[0];
    const double past =
        std::ldexp(1.0, terms_[node.args[0]].format.bits - (node.kind == Kind::from_signed ? 1 : 0));
    if (terms_[whole].format != node.format || !terms_[whole].range.is_whole || node.format.bits == 16)
      return std::nullopt;
    const Cond is_low =
        compare(whole, terms_.real(node.format, node.kind == Kind::from_signed ? -past : 0)).negative;
    const Cond is_high = conditions_.negation(compare(whole, terms_.real(node.format, past)).negative);
    return is_excused(conditions_.either(is_low, is_high), where) ? std::optional(of(whole)) : std::nullopt;
  }
  // The length of a unit vector.
  const Term one = node.kind == Kind::root ? terms_.real(node.format, 1) : Term();
  const Mask care = graph_.samples.mask(where) != 0 ? graph_.samples.mask(where) : kAllSamples;
  if (one && (care & ~graph_.samples.agreement(atom, one)) == 0 && same_number(node.args[0], one, where))
    return of(one);
  if (node.kind != Kind::log2 && node.kind != Kind::exp2) return std::nullopt;

  const Node& inner = terms_[node.args[0]];
  if (node.kind == Kind::log2 && inner.kind == Kind::exp2) return of(inner.args[0]);
  const auto is_in_domain = [&] {
    return is_excused(conditions_.negation(compare(inner.args[0], terms_.real(node.format, 0)).positive),
                      where);
  };
  if (node.kind == Kind::exp2)
    return inner.kind == Kind::log2 && is_in_domain() ? std::optional(of(inner.args[0])) : std::nullopt;
  if ((inner.kind != Kind::root && inner.kind != Kind::reciprocal) || !is_in_domain()) return std::nullopt;
  return of(terms_.make(Kind::log2, {inner.args[0]})) *
         Polynomial::real(graph_, node.format, inner.kind == Kind::root ? 0.5 : -1);
}

std::optional<Polynomial> Prover::in_terms_of_another(Term atom, const Polynomial& difference, Cond where) {
  const Node& node = terms_[atom];
  if (node.kind == Kind::choice || node.kind <= Kind::symbol || node.kind == Kind::add ||
      node.kind == Kind::multiply)
    return std::nullopt;
  const Mask care = graph_.samples.mask(where);
  for (const Term other : difference.atoms()) {
    if (other == atom || terms_[other].kind != node.kind || terms_[other].payload != node.payload) continue;
    if (look_alike(atom, other, care) && are_twins(atom, other, where)) return Polynomial(graph_, other);
    if (std::optional<Polynomial> multiple = as_multiple_of(atom, other, where)) return multiple;
  }
  return std::nullopt;
}

// sqrt(4 * x) is 2 * sqrt(x), exp2(x + 1) is 2 * exp2(x), and log2(2 * x) is log2(x) + 1.
std::optional<Polynomial> Prover::as_multiple_of(Term atom, Term other, Cond where) {
  const Node& node = terms_[atom];
  const bool is_sine = node.kind == Kind::function && static_cast<Op>(node.payload) == Op::fsin;
  if (is_sine || (node.kind == Kind::function && static_cast<Op>(node.payload) == Op::fcos)) {
    const Polynomial sum = Polynomial(graph_, node.args[0]) + Polynomial(graph_, terms_[other].args[0]);
    if (!sum.seems_to_cancel(kAllSamples) || !vanishes(sum, where)) return std::nullopt;
    return Polynomial(graph_, other) * Polynomial::real(graph_, node.format, is_sine ? -1 : 1);
  }
  if (node.kind != Kind::root && node.kind != Kind::exp2 && node.kind != Kind::log2 &&
      node.kind != Kind::magnitude)
    return std::nullopt;
  const Term x = node.args[0], y = terms_[other].args[0];
  const Mask care = graph_.samples.mask(where) != 0 ? graph_.samples.mask(where) : kAllSamples;
  const bool is_shifted = node.kind == Kind::exp2;
  const std::optional<double> ratio = is_shifted ? ratio_of(atom, other, care) : ratio_of(x, y, care);
  if (ratio && node.kind == Kind::magnitude &&
      vanishes(Polynomial(graph_, x) - Polynomial(graph_, y) * as_factor(node.format, *ratio), where))
    return Polynomial(graph_, other) * as_factor(node.format, std::abs(*ratio));
  if (!ratio || *ratio <= 0 || node.kind == Kind::magnitude) return std::nullopt;
  const double exponent = compute_real(Kind::log2, 0, *ratio, 0);
  const Polynomial logarithm =
      Polynomial::real(graph_, node.format, exponent, rounding_of(1 + std::abs(exponent), node.format.bits));
  const Polynomial factor = as_factor(node.format, *ratio), result(graph_, other);
  const Polynomial moved = is_shifted ? Polynomial(graph_, y) + logarithm : Polynomial(graph_, y) * factor;
  if (!vanishes(Polynomial(graph_, x) - moved, where)) return std::nullopt;
  if (is_shifted) return result * factor;
  const Sign sign = compare(y, terms_.real(node.format, 0));
  if (!is_excused(node.kind == Kind::root ? sign.negative : conditions_.negation(sign.positive), where))
    return std::nullopt;
  return node.kind == Kind::log2 ? result + logarithm : result * as_factor(node.format, std::sqrt(*ratio));
}

// A difference without the atom, or with lower powers of it, that vanishes if this one does.
std::optional<Polynomial> Prover::reduced(Term atom, const Polynomial& difference, Cond where) {
  const Node& node = terms_[atom];
  if (node.kind == Kind::exp2) {
    Polynomial result(graph_, node.format);
    bool has_changed = false;
    for (const auto& [factors, coefficient] : difference.monomials()) {
      Polynomial::Monomial monomial = factors;
      const auto is_power = [&](Term term) { return terms_[term].kind == Kind::exp2; };
      Polynomial product(graph_, node.format);
      Term exponent;
      if (std::ranges::count(monomial, atom) != 0 && std::ranges::count_if(monomial, is_power) > 1) {
        for (const Term term : monomial) {
          if (is_power(term))
            exponent =
                exponent ? terms_.make(Kind::add, {exponent, terms_[term].args[0]}) : terms_[term].args[0];
        }
        std::erase_if(monomial, is_power);
        has_changed = true;
      }
      product.add(monomial, coefficient);
      result = std::move(result) +
               (exponent ? product * Polynomial(graph_, terms_.make(Kind::exp2, {exponent})) : product);
    }
    return has_changed ? std::optional(result) : std::nullopt;
  }
  if (node.kind != Kind::reciprocal && node.kind != Kind::root) return std::nullopt;
  std::vector<Polynomial> factors = difference.by_powers_of(atom);
  if (node.kind == Kind::root && factors.size() <= 2) return std::nullopt;
  const Polynomial operand(graph_, node.args[0]);
  const Sign sign = compare(node.args[0], terms_.real(node.format, 0));
  if (!is_excused(node.kind == Kind::root ? sign.negative : sign.zero, where)) return std::nullopt;
  if (node.kind == Kind::reciprocal) {
    std::ranges::reverse(factors);
    return Polynomial::of_powers(std::move(factors), operand);
  }
  for (size_t power = factors.size() - 1; power >= 2; --power, factors.pop_back())
    factors[power - 2] = std::move(factors[power - 2]) + factors[power] * operand;
  return Polynomial::of_powers(std::move(factors), Polynomial(graph_, atom));
}

std::vector<Case> Prover::cases_within(Term atom) {
  const Node& node = terms_[atom];
  if (node.kind == Kind::choice) return terms_.cases_of(atom);
  if (node.kind == Kind::pick) {
    std::vector<Case> cases;
    Cond rest = kAlways;
    for (size_t i = 1; i < node.args.size(); ++i) {
      const Term number = terms_.constant(terms_[node.args[0]].format, i - 1);
      const Cond when = i + 1 == node.args.size() ? rest : terms_.test(Kind::equal, {node.args[0], number});
      rest = conditions_.unless(rest, when);
      cases.push_back({when, node.args[i]});
    }
    return cases;
  }
  if (node.kind != Kind::lesser && node.kind != Kind::greater && node.kind != Kind::magnitude) return {};
  const Term x = node.args[0], y = node.kind == Kind::magnitude ? terms_.negated(x) : node.args[1];
  const Sign sign = compare(x, node.kind == Kind::magnitude ? terms_.real(node.format, 0) : y);
  const Cond takes_first = node.kind == Kind::lesser ? sign.negative : sign.positive;
  return {{takes_first, x}, {conditions_.negation(takes_first), y}};
}

}  // namespace satura::refine
