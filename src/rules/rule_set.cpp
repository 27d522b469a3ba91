#include "rules/rule_set.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "rules/syntax.h"
#include "support/format.h"

namespace satura {
namespace {

// Whether defined operands always give the same defined result, and an undefined operand an undefined one.
bool is_total(Op op) {
  switch (op) {
    case Op::ishl:
    case Op::ushr:
    case Op::sshr:
    case Op::bit_insert:
    case Op::ubit_extract:
    case Op::sbit_extract:
    case Op::uclamp:
    case Op::sclamp:
    case Op::fclamp:
    case Op::nclamp:
    case Op::fmin:
    case Op::fmax:
    case Op::fround:
    case Op::ldexp:
    case Op::select: return false;
    default: return !has(op, kTraps | kApproximate);
  }
}

// Cautious: calling an equality a one-way rewrite only loses some sharing.
bool is_equality(const RuleSyntax& syntax) {
  const Rule& rule = syntax.rule;
  if (rule.needs != Flags()) return false;

  uint32_t unused = 0;
  for (size_t i = 0; i < rule.pattern_size; ++i) {
    const Term& term = syntax.terms[i].term;
    if (term.kind == Term::Kind::op && !is_total(term.op)) return false;
    if (term.kind == Term::Kind::variable) unused |= 1U << i;
  }
  for (std::vector<uint8_t> work{rule.replacement}; !work.empty();) {
    const uint8_t index = work.back();
    const Term& term = syntax.terms[index].term;
    work.pop_back();
    if (term.is_constant) continue;
    if (term.kind == Term::Kind::selection) return false;
    if (term.kind == Term::Kind::op && !is_total(term.op)) return false;
    if (term.kind == Term::Kind::variable) unused &= ~(1U << index);
    if (term.kind == Term::Kind::bound) work.push_back(term.args[0]);
    work.insert(work.end(), term.operands().begin(), term.operands().end());
  }
  return unused == 0;
}

// Whether the replacement computes a float on the way to its result that may be larger than its operands.
bool has_new_partial_result(const RuleSyntax& syntax) {
  const Rule& rule = syntax.rule;
  const auto partial = std::span(syntax.terms).first(rule.replacement).subspan(rule.pattern_size);
  return std::ranges::any_of(partial, [](const TermSyntax& written) {
    const Term& term = written.term;
    return term.kind == Term::Kind::op && !term.is_constant && info(term.op).result.sort == Sort::floating &&
           !has(term.op, kBounded);
  });
}

// Whether a NaN that the pattern passes on may not reach the replacement's result, as in `a - a` to `0.0`.
bool may_lose_nan(const RuleSyntax& syntax) {
  const Rule& rule = syntax.rule;
  const Term& root = syntax.terms[0].term;
  const bool catches = has(root.op, kCompares) || (has(root.op, kBounded) && root.arity > 1);
  if (catches || !rule.needs.has_any(flag::kNoNan | flag::kNoInf)) return false;
  uint32_t lost = 0;
  for (size_t i = 0; i < rule.pattern_size; ++i)
    lost |= syntax.terms[i].term.kind == Term::Kind::variable ? 1U << i : 0;
  for (std::vector<uint8_t> work{rule.replacement}; !work.empty();) {
    const uint8_t index = work.back();
    const Term& term = syntax.terms[index].term;
    work.pop_back();
    if (term.kind == Term::Kind::variable) lost &= ~(1U << index);
    if (term.kind == Term::Kind::bound) work.push_back(term.args[0]);
    const bool picks =
        index >= rule.pattern_size && (term.kind == Term::Kind::selection || term.op == Op::select);
    const std::span<const uint8_t> passed = term.operands().first(!picks                  ? term.arity
                                                                  : term.op == Op::select ? 1
                                                                                          : 0);
    work.insert(work.end(), passed.begin(), passed.end());
  }
  return lost != 0;
}

void set_tolerances(const RuleSyntax& syntax, Rule& rule) {
  const bool is_exploration = rule.kind == RuleKind::exploration;
  const bool is_inexact = rule.needs.has_any(flag::kInexact);
  const bool rounds = is_inexact && rule.keeps != Keeps::bits;
  Flags tolerance = rounds ? flag::kMayRound : Flags();
  // An inexact rule that promises nothing is a user's, and is held back only where the bits are needed.
  const bool is_trusted = is_inexact && rule.keeps == Keeps::unstated;
  if (rule.needs.has_any(flag::kFloatFreedoms - flag::kInexact) && !is_trusted) tolerance |= flag::kMayAssume;
  // Which alternative is taken depends on the code around it, and `Position` must not.
  if (is_exploration && !rounds) tolerance |= flag::kMayAssume;
  if (is_inexact && is_exploration && has_new_partial_result(syntax)) tolerance |= flag::kMayRescale;
  rule.root_tolerance = rule.operand_tolerance = tolerance;
  if (!is_trusted && may_lose_nan(syntax)) rule.root_tolerance |= flag::kMayForget;

  const bool is_sum = has(syntax.terms[0].term.op, kSums);
  if (rule.keeps == Keeps::absolute_error) {
    rule.root_tolerance |= flag::kMayCancel;
    if (is_sum) rule.operand_tolerance |= flag::kMayCancel;
  } else if (is_sum) {
    // The terms of a sum need their bits for the sake of that sum, for which the rule answers.
    rule.operand_tolerance -= flag::kMayRound;
  }
}

// The op that must compute what the term matches, or that of its first lane.
uint8_t wanted_bit(std::span<const Term> terms, uint8_t index) {
  const Term& term = terms[terms[index].kind == Term::Kind::vector ? terms[index].args[0] : index];
  if (term.kind == Term::Kind::op) return signature_bit(term.op);
  const bool is_constant = term.kind == Term::Kind::constant || term.kind == Term::Kind::literal;
  return is_constant ? signature_bit(Op::constant) : kAnyOpBit;
}

// `terms` are those of the pattern.
IndexEntry index_entry(uint32_t rule, std::span<const Term> terms) {
  IndexEntry entry{.rule = rule};
  std::array<uint8_t, kMaxPatternTerms> depths{};
  for (size_t i = 0; i < terms.size(); ++i) {
    const bool is_op = terms[i].kind == Term::Kind::op;
    for (const uint8_t operand : terms[i].operands()) depths[operand] = depths[i] + (is_op ? 1 : 0);
    if (i == 0 || (!is_op && terms[i].kind != Term::Kind::bound)) continue;
    entry.inner_ops |= is_op ? Signature{1} << signature_bit(terms[i].op) : Signature{1} << kAnyOpBit;
    entry.depth = std::max(entry.depth, depths[i]);
  }
  entry.operand_bits.fill(kAnyOpBit);
  const std::span<const uint8_t> operands = terms[0].operands();
  for (size_t i = 0; i < std::min(operands.size(), entry.operand_bits.size()); ++i) {
    const Term& operand = terms[operands[i]];
    entry.operand_bits[i] = wanted_bit(terms, operands[i]);
    entry.operands |= Signature{1} << entry.operand_bits[i];
    if (operand.kind == Term::Kind::literal) {
      const bool is_float = operand.sort == Sort::floating;
      entry.operands |= literal_bit(is_float ? std::bit_cast<double>(operand.literal)
                                             : static_cast<double>(static_cast<int64_t>(operand.literal)));
    }
    if (operand.kind == Term::Kind::bound && std::ranges::count(operands, operand.args[0]) != 0)
      entry.operands |= kRepeatsOperand;
    if (operand.kind != Term::Kind::op) continue;
    for (const uint8_t below : operand.operands()) {
      if (const uint8_t bit = wanted_bit(terms, below); bit != kAnyOpBit)
        entry.grand_operands |= Signature{1} << bit;
    }
  }
  return entry;
}

// Calls `visit(name, must_be_on)`.
template <class Visit>
void for_each_option(std::string_view options, Visit visit) {
  while (!options.empty()) {
    const std::string_view word = options.substr(0, options.find(' '));
    visit(word.substr(word.starts_with('!') ? 1 : 0), !word.starts_with('!'));
    options.remove_prefix(word.size() + 1);
  }
}

// A definition that uses a parameter twice shares its terms, so a short rule could take ages to evaluate.
bool is_too_large(const RuleSyntax& syntax) {
  std::vector<size_t> sizes(syntax.terms.size(), 1);
  for (size_t i = syntax.rule.pattern_size; i < sizes.size(); ++i) {
    for (const uint8_t operand : syntax.terms[i].term.operands()) sizes[i] += sizes[operand];
    if (sizes[i] > 8 * kMaxRuleTerms) return true;
  }
  return false;
}

}  // namespace

void RuleSet::load_rules(std::string_view file_name, std::string_view text) {
  const RuleSource source(file_name, text);
  std::vector<RuleDefinition> definitions = standard_definitions();
  for (const RuleSyntax& syntax : parse_rule_file(source, definitions)) {
    if (!syntax.continues_family && strings_.contains(syntax.name.text)) {
      source.fail_at(syntax.name.text, format("there is already a rule '{}'", syntax.name.text));
    }
    add(source, syntax, syntax.name.text);
  }
  build_index();
}

void RuleSet::add(const RuleSource& source, const RuleSyntax& syntax, std::string_view name) {
  if (is_too_large(syntax)) source.fail_at(syntax.name.text, "the rule is too long");
  Rule& rule = rules_.emplace_back(syntax.rule);
  rule.name = *strings_.emplace(name).first;
  rule.options = *strings_.emplace(syntax.options).first;
  std::string variables;
  for (const TermSyntax& written : syntax.terms) {
    const bool is_bound_here =
        written.term.kind == Term::Kind::variable || written.term.kind == Term::Kind::constant;
    if (is_bound_here) variables.append(written.token.text) += ' ';
  }
  rule.variables = *strings_.insert(variables).first;
  rule.is_equality = is_equality(syntax);
  set_tolerances(syntax, rule);
  rule.first_term = static_cast<uint32_t>(terms_.size());
  for (const TermSyntax& written : syntax.terms) terms_.push_back(written.term);
}

void RuleSet::append(const RuleTables& others) {
  for (Rule rule : others.rules) {
    rule.first_term += static_cast<uint32_t>(terms_.size());
    rules_.push_back(rule);
  }
  terms_.insert(terms_.end(), others.terms.begin(), others.terms.end());
  build_index();
}

std::set<std::string_view> RuleSet::known_options() const {
  std::set<std::string_view> names;
  for (const Rule& rule : rules_) {
    for_each_option(rule.options, [&](std::string_view name, bool) { names.insert(name); });
  }
  return names;
}

void RuleSet::set_options(std::span<const std::string> options) {
  options_.assign(options.begin(), options.end());
  build_index();
}

void RuleSet::build_index() {
  const auto bucket_of = [&](const IndexEntry& entry) {
    const Rule& rule = rules_[entry.rule];
    return RuleTables::bucket(rule.kind, terms_[rule.first_term].op);
  };
  index_.clear();
  pattern_depth_ = 0;
  bucket_starts_.assign(kRuleKindCount * kOpCount + 1, 0);
  for (uint32_t rule = 0; rule < rules_.size(); ++rule) {
    bool is_on = true;
    for_each_option(rules_[rule].options, [&](std::string_view name, bool must_be_on) {
      is_on &= must_be_on == (std::ranges::find(options_, name) != options_.end());
    });
    if (!is_on) continue;
    index_.push_back(index_entry(rule, tables().terms_of(rules_[rule]).first(rules_[rule].pattern_size)));
    pattern_depth_ = std::max(pattern_depth_, index_.back().depth);
    ++bucket_starts_[bucket_of(index_.back()) + 1];
  }
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
  std::ranges::stable_sort(index_, {}, bucket_of);
}

}  // namespace satura
