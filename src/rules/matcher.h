// Finds the rules whose patterns fit an instruction. It tries both orders of commutative operands, and
// follows lanes through swizzles.
//
// `Ways` tells how a value can be computed: in one way for a plain value, in several for a class.
//
//   Value canonical(Value);
//   Signature signature(Value);
//   bool any_way(Value, Visit);  // Visit: bool(Value node). Stops at the first true.
//   bool common_form(Value, Value, Visit);  // Visits one node that may stand for both, if there is one.
#pragma once

#include <algorithm>
#include <array>

#include "rules/licence.h"
#include "rules/match.h"

namespace satura {

struct PlainValues {
  static Value canonical(Value value) { return value; }
  Signature signature(Value value) const { return signature_of(body[value].op); }
  template <class Visit>
  static bool any_way(Value value, Visit visit) {  // NOLINT(misc-no-recursion): as deep as the pattern.
    return visit(value);
  }
  template <class Visit>
  static bool common_form(Value /*a*/, Value /*b*/, Visit /*visit*/) {
    return false;
  }

  const Body& body;
};

// `Accept` is bool(const Match&), and ends the search by returning true. It may add to the body.
template <class Ways, class Accept>
class Matcher {
 public:
  Matcher(Module& module, const Body& body, const Licence& licence, ValueFacts& facts, Ways& ways,
          Match& scratch, Accept accept)
      : module_(module),
        body_(body),
        licence_(licence),
        facts_(facts),
        ways_(ways),
        accept_(accept),
        match_(scratch) {}

  // The root's arguments must be in the body, but it need not be itself.
  bool find(const RuleTables& tables, RuleKind kind, const Inst& root) {
    return find(tables, kind, root, [](const IndexEntry&) { return true; });
  }

  template <class IsWanted>
  bool find(const RuleTables& tables, RuleKind kind, const Inst& root, IsWanted is_wanted) {
    const std::span<const IndexEntry> candidates = tables.candidates(kind, root.op);
    if (candidates.empty()) return false;

    std::array<Value, kMaxArity> args;
    std::array<Signature, kMaxArity> signatures;
    signatures.fill(signature_of(Op::nop));
    Signature shown = 0;
    for (size_t i = 0; i < root.arg_count; ++i) {
      args[i] = ways_.canonical(root.arg(i));
      signatures[i] = ways_.signature(first_source(args[i]));
      shown |= signatures[i];
      if (body_[args[i]].op == Op::constant) shown |= literal_bits(module_, body_[args[i]]);
      for (size_t earlier = 0; earlier < i; ++earlier)
        shown |= args[earlier] == args[i] ? kRepeatsOperand : 0;
    }
    Signature shown_below = 0;
    const size_t other = has(root.op, kCommutative) ? 1 : 0;
    for (const IndexEntry& entry : candidates) {
      if ((entry.operands & ~shown) != 0 || !is_wanted(entry)) continue;
      const auto fits = [&](size_t first, size_t second) {
        return signatures[first] >> entry.operand_bits[0] & signatures[second] >> entry.operand_bits[1];
      };
      if (((fits(0, 1) | fits(other, 1 - other)) & signatures[2] >> entry.operand_bits[2] & 1) == 0) continue;
      if (entry.grand_operands != 0 && shown_below == 0) shown_below = signature_below(root);
      if ((entry.grand_operands & ~shown_below) != 0) continue;
      if (try_rule(tables, tables.rules[entry.rule], root)) return true;
    }
    return false;
  }

 private:
  static constexpr Flags kOfFloats = flag::kFloatFreedoms | flag::kTolerances;

  // What the instructions on the way to a term have in common.
  struct Path {
    Flags flags;
    bool has_floats = false;
    bool is_root_relaxed = false, has_relaxed_operand = false;
  };

  Value first_source(Value value) const {
    return body_[value].op == Op::swizzle ? ways_.canonical(body_[value].arg(0)) : value;
  }

  // Of the operands' operands. Any lane of those may be the one that is read.
  Signature signature_below(const Inst& root) const {
    Signature found = signature_of(Op::nop);
    const auto visit = [&](Value node) {
      if (!is_arithmetic(body_[node].op)) return false;
      for (const Value arg : body_[node].args()) {
        const Value operand = ways_.canonical(arg);
        found |= ways_.signature(operand);
        if (body_[operand].op != Op::swizzle) continue;
        for (const Value source : body_[operand].args()) found |= ways_.signature(ways_.canonical(source));
      }
      return false;
    };
    for (const Value arg : root.args()) ways_.any_way(first_source(ways_.canonical(arg)), visit);
    return found;
  }

  bool try_rule(const RuleTables& tables, const Rule& rule, const Inst& root) {
    match_.rule = &rule;
    match_.terms = tables.terms_of(rule);
    const TypeInfo& type = module_.types[root.type];
    match_.views[0] = View::whole({}, type.lanes);
    return admit_type(0, type) &&
           match_op(0, root,
                    {.flags = root.flags | kOfFloats, .is_root_relaxed = root.flags.has(flag::kRelaxed)});
  }

  bool admit_type(size_t index, const TypeInfo& type) {
    const Term& term = match_.terms[index];
    match_.types[index] = &type;
    if (term.like != index) return match_.types[term.like]->scalar == type.scalar;
    if (term.sort != Sort::none && term.sort != type.sort) return false;
    return (term.bits == 0 || term.bits == type.bits) &&
           (type.bits >= 32 || module_.allows_arithmetic(type.scalar));
  }

  static bool is_long_vector(const TypeInfo& type) {
    return type.kind == TypeKind::vector && type.lanes > kMostMixedLanes;
  }

  // One lane, at the instruction that computes it.
  std::pair<Value, uint32_t> source_of(const View& view, uint32_t lane) const {
    const Inst& inst = body_[view.value];
    const uint32_t read = view.lanes[lane];
    if (inst.op != Op::swizzle) return {view.value, read};
    return {ways_.canonical(inst.arg(read)), inst.lanes()[read]};
  }

  View through_swizzle(const View& view) const {
    if (body_[view.value].op != Op::swizzle) return view;
    View source{source_of(view, 0).first, view.count};
    for (uint32_t lane = 0; lane < view.count; ++lane) {
      const auto [value, read] = source_of(view, lane);
      if (value != source.value) return view;
      source.lanes.set(lane, read);
    }
    return source;
  }

  uint64_t constant_lane(Value value, uint32_t lane) const {
    return module_.globals[body_[value].global()].lanes[lane];
  }

  bool hold_same_lanes(const View& a, const View& b) const {
    if (a.count != b.count) return false;
    for (uint32_t lane = 0; lane < a.count; ++lane) {
      const auto left = source_of(a, lane);
      const auto right = source_of(b, lane);
      if (left == right) continue;
      if (body_[left.first].op != Op::constant || body_[right.first].op != Op::constant) return false;
      if (constant_lane(left.first, left.second) != constant_lane(right.first, right.second)) return false;
    }
    return true;
  }

  bool holds_literal(size_t index) const {
    const View& view = match_.views[index];
    uint64_t word = 0;
    if (!encode_literal(match_.terms[index], match_.types[index]->bits, word)) return false;
    for (uint32_t lane = 0; lane < view.count; ++lane) {
      if (constant_lane(view.value, view.lanes[lane]) != word) return false;
    }
    return true;
  }

  // One lane may be repeated.
  bool bind_selected(const Term& selection, const View& view) {
    const TypeInfo& type = module_.types[body_[view.value].type];
    if (type.kind != TypeKind::vector || (selection.count != 1 && selection.count != view.count))
      return false;
    for (uint32_t lane = 0; lane < view.count; ++lane) {
      if (view.lanes[lane] != LaneMap(selection.literal)[lane % selection.count]) return false;
    }
    match_.views[selection.args[0]] = View::whole(view.value, type.lanes);
    return true;
  }

  bool bind_lanes(const Term& vector, const View& view, const TypeInfo& type) {
    if (view.count != vector.arity || type.kind == TypeKind::matrix) return false;
    for (uint32_t lane = 0; lane < view.count; ++lane) {
      const auto [value, read] = source_of(view, lane);
      match_.views[vector.args[lane]] = {value, 1, LaneMap(read)};
    }
    return true;
  }

  // NOLINTBEGIN(misc-no-recursion): one level for each term of the pattern.
  bool match_from(size_t index, Path path) {
    if (index == match_.rule->pattern_size) return finish(path);

    const Term& term = match_.terms[index];
    const View& view = match_.views[index];
    const bool is_constant = body_[view.value].op == Op::constant;
    if (!admit_type(index, module_.types[body_[view.value].type])) return false;
    switch (term.kind) {
      case Term::Kind::op:
        return ways_.any_way(view.value, [&](Value node) {
          if (body_[node].op != term.op) return false;
          Path longer = path;
          longer.has_relaxed_operand |=
              body_[node].flags.has(flag::kRelaxed) && match_.types[index]->sort != Sort::boolean;
          return match_op(index, body_[node], longer);
        });
      case Term::Kind::constant: return is_constant && match_from(index + 1, path);
      case Term::Kind::literal: return is_constant && holds_literal(index) && match_from(index + 1, path);
      case Term::Kind::bound:
        return hold_same_lanes(view, match_.views[term.args[0]]) ? match_from(index + 1, path)
                                                                 : match_common_form(index, path);
      case Term::Kind::selection: return bind_selected(term, view) && match_from(index + 1, path);
      case Term::Kind::vector:
        return bind_lanes(term, view, *match_.types[index]) && match_from(index + 1, path);
      default: return match_from(index + 1, path);
    }
  }

  // A repeated name also matches two values that one form may stand for, and then names that form.
  bool match_common_form(size_t index, Path path) {
    const uint8_t name = match_.terms[index].args[0];
    const View first = match_.views[name], second = match_.views[index];
    if (match_.terms[name].kind != Term::Kind::variable || first.count != second.count ||
        first.lanes != second.lanes)
      return false;
    const bool stops = ways_.common_form(first.value, second.value, [&](Value form) {
      match_.views[name].value = form;
      return match_from(index + 1, path);
    });
    match_.views[name] = first;
    return stops;
  }

  // `inst` is a copy, because accepting a match may move the body's instructions.
  bool match_op(size_t index, const Inst inst, Path path) {
    const Rule& rule = *match_.rule;
    if (!licence_.permits(body_, inst,
                          rule.needs | (index == 0 ? rule.root_tolerance : rule.operand_tolerance)))
      return false;
    const bool has_floats = computes_with_floats(inst.op);
    // A sign is changed exactly at any precision.
    const Flags spare = !has_floats                                  ? kOfFloats
                        : inst.op == Op::fneg || inst.op == Op::fabs ? flag::kRelaxed
                                                                     : Flags();
    path.flags = stricter(path.flags, inst.flags | spare);
    path.has_floats |= has_floats;

    // An op that mixes lanes matches only as a whole, or as a scalar that is repeated. A repeated
    // `normalize` of a scalar is no unit vector.
    const View& view = match_.views[index];
    const bool is_lanewise = has(inst.op, kLanewise);
    const uint32_t count = match_.types[index]->lanes;
    if (!is_lanewise && is_long_vector(*match_.types[index])) return false;
    const bool is_whole_only = !is_lanewise && (count > 1 || has(inst.op, kMixesLanes));
    if (is_whole_only && (view.count != count || view.lanes != LaneMap::identity(count))) return false;

    const std::span<const uint8_t> operands = match_.terms[index].operands();
    for (size_t i = 0; i < operands.size(); ++i) {
      const Value arg = ways_.canonical(inst.arg(i));
      if (!is_lanewise && is_long_vector(module_.types[body_[arg].type])) return false;
      match_.views[operands[i]] =
          through_swizzle(is_lanewise ? View{arg, view.count, view.lanes}
                                      : View::whole(arg, module_.types[body_[arg].type].lanes));
    }
    if (match_from(index + 1, path)) return true;
    if (!has(inst.op, kCommutative)) return false;
    std::swap(match_.views[operands[0]], match_.views[operands[1]]);
    return match_from(index + 1, path);
  }
  // NOLINTEND(misc-no-recursion)

  // A proof knows the matched ops at full precision only, and a relaxed one may be cut to 16 bits, where
  // `max(a, 1e-9)` can be 0. So its result may not stand for a full-precision one, nor may a test of it be
  // answered at another precision than its other users see. A number may be computed anew from its operands.
  bool relies_on_precision() const {
    if (match_.types[0]->sort == Sort::boolean) return true;
    const Rule& rule = *match_.rule;
    return std::ranges::any_of(
        match_.terms.first(rule.replacement + 1U).subspan(rule.pattern_size), [&](const Term& term) {
          return term.kind == Term::Kind::bound && match_.terms[term.args[0]].arity > 0;
        });
  }

  bool finish(Path path) {
    if (path.has_relaxed_operand && !path.is_root_relaxed && relies_on_precision()) return false;
    match_.flags = path.flags - flag::kNoWrap - flag::kGuarded - (path.has_floats ? Flags() : kOfFloats);
    return TermEvaluator(module_, body_, facts_, match_).condition_holds() && accept_(match_);
  }

  Module& module_;
  const Body& body_;
  const Licence& licence_;
  ValueFacts& facts_;
  Ways& ways_;
  Accept accept_;
  Match& match_;  // Clearing one takes longer than most searches do.
};

}  // namespace satura
