#include "rules/nir/compare_sides.h"

#include <algorithm>

namespace satura {
namespace {

// Shifts and integer divisions are built with guards.
bool is_partial(Op op) {
  return op == Op::fsqrt || op == Op::frsqrt || op == Op::flog2 || op == Op::fpow || op == Op::fdiv ||
         op == Op::fmod || op == Op::frem || op == Op::ldexp || has(op, kBitField);
}

// NOLINTBEGIN(misc-no-recursion): no deeper than a rule.
class Sides {
 public:
  explicit Sides(const RuleSyntax& syntax) : syntax_(syntax) {}

  bool are_same(uint8_t matched, uint8_t built) const {
    if (named(matched) == named(built)) return true;
    const Term &a = term(matched), &b = term(built);
    if (a.kind == Term::Kind::literal && is_count_mask(b, a.literal)) return true;
    if (a.kind != b.kind || a.op != b.op || a.literal != b.literal || a.arity != b.arity ||
        a.count != b.count)
      return false;
    if (a.arity == 0) return a.kind == Term::Kind::literal;
    if (has(a.op, kConverts) && b.like == Term::kNone && a.bits != b.bits) return false;
    const auto are_all_same = [&](std::array<uint8_t, kMaxArity> args) {
      return std::ranges::equal(a.operands(), std::span(args).first(a.arity),
                                [&](uint8_t x, uint8_t y) { return are_same(x, y); });
    };
    return are_all_same(b.args) ||
           (has(a.op, kCommutative) && are_all_same({b.args[1], b.args[0], b.args[2]}));
  }

  // The names of the pattern that make the term undefined if they are, as a mask of their terms.
  uint32_t needed_names(uint8_t index) const { return names(index, false); }
  uint32_t all_names(uint8_t index) const { return names(index, true); }

  // An op of that kind, which the pattern has not computed already.
  bool builds(uint8_t index, bool (*is_wanted)(Op)) const {
    const Term& built = term(index);
    if (built.is_constant || is_matched(index)) return false;
    return (built.kind == Term::Kind::op && is_wanted(built.op)) ||
           std::ranges::any_of(built.operands(), [&](uint8_t operand) { return builds(operand, is_wanted); });
  }

 private:
  const Term& term(uint8_t index) const { return syntax_.terms[index].term; }
  uint8_t named(uint8_t index) const {
    return term(index).kind == Term::Kind::bound ? term(index).args[0] : index;
  }

  // `bits(a) - 1`, with which a shift is guarded.
  bool is_count_mask(const Term& built, uint64_t literal) const {
    if (built.op != Op::isub || term(built.args[1]).literal != 1) return false;
    const Term& width = term(built.args[0]);
    return width.kind == Term::Kind::builtin && width.builtin == Builtin::bits &&
           term(width.args[0]).bits == literal + 1;
  }

  bool is_matched(uint8_t built) const {
    for (uint8_t matched = 0; matched < syntax_.rule.pattern_size; ++matched) {
      if (are_same(matched, built)) return true;
    }
    return false;
  }

  uint32_t names(uint8_t index, bool in_arms) const {
    const Term& found = term(named(index));
    if (found.kind == Term::Kind::variable) return 1U << named(index);
    if (found.is_constant) return 0;
    if (found.op == Op::select && !in_arms)
      return needed_names(found.args[0]) | (needed_names(found.args[1]) & needed_names(found.args[2]));
    uint32_t mask = 0;
    for (const uint8_t operand : found.operands()) mask |= names(operand, in_arms);
    return mask;
  }

  const RuleSyntax& syntax_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::string_view why_it_never_fires(const RuleSyntax& syntax) {
  const Sides sides(syntax);
  const Term& root = syntax.terms[0].term;
  if (sides.are_same(0, syntax.rule.replacement)) return "both sides are the same in SPIR-V";
  if (root.op == Op::select && syntax.terms[root.args[0]].term.kind == Term::Kind::literal)
    return "its pattern is folded before any rule sees it";
  if (!has(root.op, kTraps) &&
      sides.builds(syntax.rule.replacement, [](Op op) { return op == Op::f2u || op == Op::f2s; }))
    return "SPIR-V lets its replacement's conversion trap, and its pattern's root cannot";
  return "";
}

bool may_be_less_defined(const RuleSyntax& syntax) {
  const Sides sides(syntax);
  return sides.builds(syntax.rule.replacement, is_partial) ||
         (sides.needed_names(syntax.rule.replacement) & ~sides.needed_names(0)) != 0;
}

}  // namespace satura
