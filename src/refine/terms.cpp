#include "refine/terms.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "refine/numbers.h"
#include "support/bits.h"

namespace satura::refine {

Term Terms::intern(Node node) {
  uint64_t hash = hash_mix(static_cast<uint64_t>(node.kind) << 8 | node.format.bits, node.payload);
  for (const Term arg : node.args) hash = hash_mix(hash, arg.index);
  for (const Cond when : node.cases) hash = hash_mix(hash, when.index);
  budget_.spend(1 + node.args.size());
  const Term known = interned_.find(hash, [&](Term term) {
    const Node& other = nodes_[term];
    return other.kind == node.kind && other.format == node.format && other.payload == node.payload &&
           other.radius == node.radius && other.args == node.args && other.cases == node.cases;
  });
  if (known) return known;
  budget_.spend(200);
  derive_facts(node, Term(nodes_.size()));
  const Term term = nodes_.add(std::move(node));
  interned_.insert(hash, term);
  return term;
}

void Terms::derive_facts(Node& node, Term term) const {
  const auto inherit = [&](Term part) {
    node.newest_symbol = std::max(node.newest_symbol, nodes_[part].newest_symbol);
    node.support |= nodes_[part].support;
  };
  std::ranges::for_each(node.args, inherit);
  for (const Cond when : node.cases) std::ranges::for_each(conditions_.atoms_of(when), inherit);
  if (node.kind == Kind::truth) std::ranges::for_each(conditions_.atoms_of(Cond(node.payload)), inherit);
  if (node.kind == Kind::symbol) node.newest_symbol = term.index;
  if (node.kind == Kind::symbol || node.kind == Kind::apply)
    node.support = Support().set(hash_mix(1, term.index) % node.support.size());
  if (!node.format.is_float()) return;

  std::vector<Range> operands;
  for (const Term arg : node.args) {
    if (nodes_[arg].format.is_float()) operands.push_back(nodes_[arg].range);
  }
  node.range = node.kind == Kind::constant ? Range::of(decode_float(node.payload, node.format.bits))
                                           : range_of(node.kind, node.payload, operands,
                                                      node.args.size() == 2 && node.args[0] == node.args[1]);
}

Term Terms::constant(Format format, uint64_t bits, double radius) {
  if (format == kBoolean) return truth(bits != 0 ? kAlways : kNever);
  return intern({.format = format, .payload = bits & low_mask(format.bits), .radius = radius});
}

Term Terms::real(Format format, double value, double radius) {
  if (!is_representable(value, format.bits)) radius += rounding_of(value, format.bits);
  return constant(format, encode_float(value, format.bits), radius);
}

std::optional<uint64_t> Terms::bits_of(Term term) const {
  const Node& node = nodes_[term];
  const bool is_known = node.kind == Kind::constant || (node.kind == Kind::truth && cond_of(term) <= kAlways);
  return is_known ? std::optional(node.payload) : std::nullopt;
}

std::optional<double> Terms::value_of(Term term) const {
  const Node& node = nodes_[term];
  if (node.kind != Kind::constant || !node.format.is_float()) return std::nullopt;
  const double value = decode_float(node.payload, node.format.bits);
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

Term Terms::truth(Cond cond) {
  return intern({.kind = Kind::truth, .format = kBoolean, .payload = cond.index});
}

Term Terms::symbol(Format format, std::vector<Term> guides) {
  return as_value(
      intern({.kind = Kind::symbol, .format = format, .payload = size(), .args = std::move(guides)}));
}

Term Terms::apply(const Name& name, Format format, std::vector<Term> args) {
  const auto [entry, is_new] = name_numbers_.try_emplace(name.text, names_.size());
  if (is_new) names_.push_back(name);
  Reach& reach = names_[entry->second].reach;
  reach = std::max(reach, name.reach);
  return make(Kind::apply, format, std::move(args), entry->second);
}

Term Terms::negated(Term term) {
  const Format format = nodes_[term].format;
  return make(Kind::multiply, {term, format.is_float() ? real(format, -1) : constant(format, ~uint64_t{0})});
}

std::pair<Term, uint64_t> Terms::split_sum(Term term) const {
  const Node& node = nodes_[term];
  if (node.kind == Kind::constant) return {Term(), node.payload};
  const std::optional<uint64_t> number = node.kind == Kind::add ? bits_of(node.args[1]) : std::nullopt;
  return {number ? node.args[0] : term, number.value_or(0)};
}

Term Terms::choice(std::span<const Case> cases) {
  const Format format = nodes_[cases[0].term].format;
  if (format == kBoolean) {
    Cond result = cond_of(cases.back().term);
    for (size_t i = cases.size() - 1; i-- > 0;)
      result = conditions_.choose(cases[i].when, cond_of(cases[i].term), result);
    return truth(result);
  }
  std::map<Term, Cond> leaves;
  Cond rest = kAlways;
  for (const Case& outer : cases) {
    const Cond when = &outer == &cases.back() ? rest : conditions_.both(rest, outer.when);
    rest = conditions_.unless(rest, when);
    for (const Case& inner : cases_of(outer.term)) {
      const Cond both = conditions_.both(when, inner.when);
      if (both == kNever) continue;
      Cond& known = leaves.try_emplace(inner.term, kNever).first->second;
      known = conditions_.either(known, both);
    }
  }
  if (leaves.size() == 1) return leaves.begin()->first;
  Node node{.kind = Kind::choice, .format = format};
  for (const auto& [leaf, when] : leaves) {
    node.args.push_back(leaf);
    node.cases.push_back(when);
  }
  return intern(std::move(node));
}

Term Terms::choice(Cond when, Term yes, Term no) {
  return choice(std::array{Case{when, yes}, Case{kAlways, no}});
}

std::vector<Case> Terms::cases_of(Term term) const {
  const Node& node = nodes_[term];
  if (node.kind != Kind::choice) return {{kAlways, term}};
  std::vector<Case> cases(node.args.size());
  for (size_t i = 0; i < cases.size(); ++i) cases[i] = {node.cases[i], node.args[i]};
  budget_.spend(cases.size());
  return cases;
}

Term Terms::narrow(Term term, Cond where) {
  if (where <= kAlways) return term;
  if (nodes_[term].kind == Kind::truth) {
    const Cond holds = conditions_.both(where, cond_of(term));
    return holds == kNever ? truth(kNever) : holds == where ? truth(kAlways) : term;
  }
  if (nodes_[term].kind != Kind::choice) return term;
  std::vector<Case> cases = cases_of(term);
  const auto cannot_hold = [&](const Case& one) { return conditions_.both(where, one.when) == kNever; };
  if (std::erase_if(cases, cannot_hold) == 0) return term;
  for (Case& one : cases) one.when = conditions_.simplify(one.when, where);
  return choice(cases);
}

Cond Terms::rebuild(Cond cond, const std::function<Term(Term)>& replace, std::map<Term, Term>& done) {
  std::map<Cond, Cond> rebuilt = {{kNever, kNever}, {kAlways, kAlways}};
  const auto visit = [&](const auto& self, Cond next) -> Cond {
    if (const auto known = rebuilt.find(next); known != rebuilt.end()) return known->second;
    const Conditions::Node top = conditions_[next];
    const Cond test = cond_of(rebuild(top.atom, replace, done));
    const Cond yes = test == kNever ? kNever : self(self, top.yes);
    const Cond no = test == kAlways ? kNever : self(self, top.no);
    return rebuilt[next] = conditions_.choose(test, yes, no);
  };
  return visit(visit, cond);
}

Term Terms::rebuild(Term term, const std::function<Term(Term)>& replace, std::map<Term, Term>& done) {
  if (const auto known = done.find(term); known != done.end()) return known->second;
  budget_.spend(8);
  const Budget::Level level(budget_);
  const Node& node = nodes_[term];
  Term result = replace(term);
  if (!result && (node.kind == Kind::constant || node.kind == Kind::symbol ||
                  (node.kind == Kind::apply && name_of(term).reach != Reach::own)))
    result = term;
  if (result) return done[term] = nodes_[result].kind == Kind::truth ? result : as_value(result);

  if (node.kind == Kind::truth) return done[term] = truth(rebuild(cond_of(term), replace, done));
  if (node.kind == Kind::choice) {
    std::vector<Case> cases;
    for (const Case& one : cases_of(term)) {
      const Cond when = rebuild(one.when, replace, done);
      if (when != kNever) cases.push_back({when, rebuild(one.term, replace, done)});
    }
    return done[term] = cases.empty() ? term : choice(cases);
  }
  std::vector<Term> args = node.args;
  for (Term& arg : args) arg = rebuild(arg, replace, done);
  return done[term] = make(node.kind, node.format, std::move(args), node.payload);
}

}  // namespace satura::refine
