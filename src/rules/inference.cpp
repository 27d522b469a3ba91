// Terms whose lanes must have one type form a class. A class takes its sort and width from the ops and
// suffixes in it, and what they leave open from its first pattern term, when the rule is matched.
#include <algorithm>
#include <numeric>
#include <vector>

#include "rules/syntax.h"
#include "support/format.h"

namespace satura {
namespace {

constexpr uint8_t kDefaultIntegerBits = 32;

class Inference {
 public:
  Inference(const RuleSource& source, RuleSyntax& syntax)
      : source_(source), rule_(syntax.rule), terms_(syntax.terms), leader_(terms_.size()) {
    std::iota(leader_.begin(), leader_.end(), 0);
  }

  void run() {
    for (size_t i = 0; i < terms_.size(); ++i) constrain(static_cast<uint8_t>(i));
    unite(0, rule_.replacement, rule_.replacement);
    if (rule_.condition != Term::kNone) demand(rule_.condition, Sort::boolean, 0, rule_.condition);
    for (size_t i = 0; i < terms_.size(); ++i) settle(static_cast<uint8_t>(i));
    for (TermSyntax& written : terms_) choose_op(written);
  }

  Sort sort_so_far(uint8_t index) {
    for (size_t i = 0; i < terms_.size(); ++i) constrain(static_cast<uint8_t>(i));
    return term(find(index)).sort;
  }

 private:
  Term& term(uint8_t index) { return terms_[index].term; }

  // The least index leads, so a class with a pattern term is led by one.
  uint8_t find(uint8_t index) const {
    while (leader_[index] != index) index = leader_[index];
    return index;
  }

  void demand(uint8_t index, Sort sort, uint8_t bits, uint8_t culprit) {
    Term& type = term(find(index));
    if (sort != Sort::none && type.sort != Sort::none && sort != type.sort) {
      source_.fail_at(terms_[culprit].token.text, "booleans, integers and floats do not mix");
    }
    if (sort != Sort::none) type.sort = sort;
    if (sort == Sort::boolean) bits = 1;
    if (bits != 0 && type.bits != 0 && bits != type.bits) {
      source_.fail_at(terms_[culprit].token.text,
                      format("this cannot have both {} and {} bits", bits, type.bits));
    }
    if (bits != 0) type.bits = bits;
  }

  void unite(uint8_t a, uint8_t b, uint8_t culprit) {
    const auto [first, second] = std::minmax({find(a), find(b)});
    demand(first, term(second).sort, term(second).bits, culprit);
    leader_[second] = first;
  }

  void constrain(uint8_t index) {
    const Term written = term(index);
    switch (written.kind) {
      case Term::Kind::op: return constrain_op(index);
      case Term::Kind::bound: return unite(index, written.args[0], index);
      case Term::Kind::builtin: return constrain_builtin(index, written);
      default:
        for (const uint8_t operand : written.operands()) unite(index, operand, operand);
        return demand(index, written.sort, 0, index);
    }
  }

  void constrain_builtin(uint8_t index, const Term& call) {
    switch (call.builtin) {
      case Builtin::bits:
      case Builtin::lanes: return demand(index, Sort::integer, 0, index);
      case Builtin::is_not_const: return demand(index, Sort::boolean, 0, index);
      case Builtin::known_zeros:
      case Builtin::known_ones:
      case Builtin::signed_lowest:
      case Builtin::signed_highest: demand(call.args[0], Sort::integer, 0, index); [[fallthrough]];
      case Builtin::lowest:
      case Builtin::highest: return unite(index, call.args[0], index);
      default:
        demand(index, Sort::boolean, 0, index);
        demand(call.args[0], Sort::floating, 0, index);
        return unite(call.args[0], call.operands().back(), index);
    }
  }

  void constrain_op(uint8_t index) {
    const Operator* written = terms_[index].written_as;
    const bool has_any_sort = written != nullptr && written->on_floats != Op::nop;
    uint8_t sharer = Term::kNone;
    const auto fit = [&](uint8_t fitted, Shape shape) {
      const bool is_shared = shape.bits == Shape::kShared;
      demand(fitted, is_shared && has_any_sort ? Sort::none : shape.sort,
             shape.bits == Shape::kAny ? 0 : shape.bits, fitted);
      if (is_shared && sharer != Term::kNone) unite(sharer, fitted, fitted);
      if (is_shared) sharer = fitted;
    };
    const OpInfo& row = info(term(index).op);
    fit(index, row.result);
    for (size_t i = 0; i < row.arity; ++i) fit(term(index).args[i], row.operand_shapes[i]);
  }

  void settle(uint8_t index) {
    const uint8_t leader = find(index);
    Term& settled = term(index);
    settled.sort = term(leader).sort;
    settled.bits = term(leader).bits;
    if (settled.sort == Sort::floating && settled.bits == 8) {
      source_.fail_at(terms_[index].token.text, "a float cannot have 8 bits");
    }
    const bool has_range = settled.sort == Sort::integer || settled.sort == Sort::floating;
    if (settled.kind == Term::Kind::builtin && settled.builtin >= Builtin::lowest &&
        settled.builtin <= Builtin::highest && !has_range) {
      source_.fail_at(terms_[index].token.text, "the operand needs a sort, such as @int or @float");
    }
    if (leader < rule_.pattern_size) {
      settled.like = leader;
      return;
    }
    if (settled.bits == 0 && settled.sort == Sort::integer && settled.is_constant) {
      settled.bits = kDefaultIntegerBits;
    }
    if (settled.sort == Sort::none || settled.bits == 0) {
      source_.fail_at(terms_[index].token.text, "the type of this is ambiguous; add one, such as @i32");
    }
  }

  void choose_op(TermSyntax& written) {
    if (written.written_as == nullptr) return;
    Op& op = written.term.op;
    switch (term(written.term.args[0]).sort) {
      case Sort::integer: op = written.written_as->on_integers; break;
      case Sort::floating: op = written.written_as->on_floats; break;
      case Sort::boolean: op = written.written_as->on_booleans; break;
      case Sort::none:
        source_.fail_at(written.token.text, "the operands need a sort, such as @int or @float");
    }
    if (op == Op::nop) source_.fail_at(written.token.text, "this operator does not apply to such operands");
  }

  const RuleSource& source_;
  const Rule& rule_;
  std::vector<TermSyntax>& terms_;
  std::vector<uint8_t> leader_;
};

}  // namespace

void infer_types(const RuleSource& source, RuleSyntax& syntax) { Inference(source, syntax).run(); }

Sort infer_sort(const RuleSource& source, RuleSyntax syntax, uint8_t term) {
  return Inference(source, syntax).sort_so_far(term);
}

}  // namespace satura
