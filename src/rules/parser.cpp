#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "ir/function.h"
#include "rules/syntax.h"
#include "support/format.h"
#include "support/parse_number.h"

namespace satura {
namespace {

// Bit operators bind tighter than comparisons, unlike C's.
constexpr std::array<Operator, 21> kOperators = {{
    {"||", 1, Op::nop, Op::nop, Op::bor},
    {"&&", 2, Op::nop, Op::nop, Op::band},
    {"==", 3, Op::ieq, Op::feq, Op::beq},
    {"!=", 3, Op::ine, Op::fneu, Op::bne},
    {"<", 3, Op::ult, Op::flt},
    {"<=", 3, Op::ule, Op::fle},
    {">", 3, Op::ult, Op::flt, Op::nop, true},
    {">=", 3, Op::ule, Op::fle, Op::nop, true},
    {"|", 4, Op::ior},
    {"^", 5, Op::ixor},
    {"&", 6, Op::iand},
    {"<<", 7, Op::ishl},
    {">>", 7, Op::ushr},
    {"+", 8, Op::iadd, Op::fadd},
    {"-", 8, Op::isub, Op::fsub},
    {"*", 9, Op::imul, Op::fmul},
    {"/", 9, Op::udiv, Op::fdiv},
    {"%", 9, Op::umod},
    {"-", 0, Op::ineg, Op::fneg},
    {"~", 0, Op::inot},
    {"!", 0, Op::nop, Op::nop, Op::bnot},
}};

constexpr std::string_view kLaneNames = "xyzwefghijklmnop";

constexpr std::array<std::pair<std::string_view, Flags>, 5> kFreedomNames = {{
    {"nnan", flag::kNoNan},
    {"ninf", flag::kNoInf},
    {"nsz", flag::kNoSignedZero},
    {"recip", flag::kReciprocal},
    {"inexact", flag::kInexact},
}};

class RuleParser {
 public:
  RuleParser(const RuleSource& source, std::span<const Token> tokens,
             std::span<const RuleDefinition> definitions)
      : source_(source), scope_{TokenCursor(tokens), definitions} {}

  RuleSyntax parse() {
    Rule& rule = syntax_.rule;
    if (scope_.cursor.rest()[1].text != ":") {
      rule.kind = accept("explore") ? RuleKind::exploration
                  : accept("lower") ? RuleKind::lowering
                                    : RuleKind::simplification;
    }
    syntax_.name = word("a rule's name");
    expect(":");
    pattern();
    if (term(0).kind != Term::Kind::op) fail_at(0, "a pattern must start with an op");
    rule.pattern_size = static_cast<uint8_t>(syntax_.terms.size());
    expect("=>");
    rule.replacement = expression();
    if (accept("if")) {
      rule.condition = expression();
      if (!term(rule.condition).is_constant) {
        fail_at(rule.condition, "a condition may only read constants, and what is known of other values");
      }
    }
    if (accept("needs")) rule.needs = freedoms();
    if (accept("keeps")) rule.keeps = accuracy();
    if (accept("when")) options();
    if (!scope_.cursor.at_end())
      fail_at(peek(), "expected if, needs, keeps, when or for, in that order, or the next rule");
    return std::move(syntax_);
  }

 private:
  using Name = std::pair<std::string_view, uint8_t>;
  using Operands = std::vector<uint8_t>;

  // The rule itself, or the body of a definition that it calls.
  struct Scope {
    TokenCursor cursor;
    std::span<const RuleDefinition> definitions;
    std::vector<Name> names;
    const Token* call = nullptr;  // In the rule. It is blamed for all that goes wrong in a definition.
  };

  Term& term(uint8_t index) { return syntax_.terms[index].term; }
  const Token& blamed(const Token& token) const { return scope_.call != nullptr ? *scope_.call : token; }
  [[noreturn]] void fail_at(const Token& token, std::string_view cause) const {
    if (scope_.call == nullptr) source_.fail_at(token.text, cause);
    source_.fail_at(scope_.call->text, format("in '{}': {}", scope_.call->text, cause));
  }
  [[noreturn]] void fail_at(uint8_t index, std::string_view cause) const {
    fail_at(syntax_.terms[index].token, cause);
  }

  const Token& peek() const { return scope_.cursor.peek(); }
  Token take() { return scope_.cursor.take(); }
  bool accept(std::string_view text) { return scope_.cursor.accept(text); }
  void expect(std::string_view text) {
    if (!accept(text)) fail_at(peek(), format("expected '{}'", text));
  }
  Token word(std::string_view role) {
    if (peek().kind != Token::Kind::word) fail_at(peek(), format("expected {}", role));
    return take();
  }

  uint8_t add(const Token& token, const Term& added) {
    const size_t limit = syntax_.rule.pattern_size == 0 ? kMaxPatternTerms : kMaxRuleTerms;
    if (syntax_.terms.size() == limit) fail_at(token, format("more than {} terms", limit));
    syntax_.terms.push_back({added, blamed(token)});
    return static_cast<uint8_t>(syntax_.terms.size() - 1);
  }

  uint8_t find_name(std::string_view name) const {
    const auto found = std::ranges::find(scope_.names, name, &Name::first);
    return found == scope_.names.end() ? Term::kNone : found->second;
  }

  Flags freedoms() {
    Flags flags;
    do {
      const Token name = word("a freedom");
      const auto found =
          std::ranges::find(kFreedomNames, name.text, &std::pair<std::string_view, Flags>::first);
      if (found == kFreedomNames.end()) fail_at(name, "expected nnan, ninf, nsz, recip or inexact");
      flags |= found->second;
    } while (accept(","));
    return flags;
  }

  Keeps accuracy() {
    if (!syntax_.rule.needs.has_any(flag::kInexact))
      fail_at(peek(), "a rule that needs neither inexact nor recip always keeps the bits");
    if (accept("bits")) return Keeps::bits;
    if (accept("relative")) return Keeps::relative_error;
    if (!accept("absolute")) fail_at(peek(), "expected bits, relative or absolute");
    return Keeps::absolute_error;
  }

  void options() {
    do {
      if (accept("!")) syntax_.options += '!';
      syntax_.options.append(word("an option").text) += ' ';
    } while (accept(","));
  }

  // After `@`: bool, int, float, 32, i32 or f32. Gives a term with no more than that.
  Term type_suffix() {
    Term typed;
    if (!accept("@")) return typed;
    const Token token = take();
    std::string_view width = token.text;
    if (width.starts_with('i')) typed.sort = Sort::integer;
    if (width.starts_with('f')) typed.sort = Sort::floating;
    if (width == "bool") typed.sort = Sort::boolean;
    if (width == "bool" || width == "int" || width == "float") return typed;
    if (width.starts_with('i') || width.starts_with('f')) width.remove_prefix(1);
    const uint8_t least = typed.sort == Sort::floating ? 16 : 8;
    typed.bits = parse_digits<uint8_t>(width).value_or(0);
    if (!std::has_single_bit(typed.bits) || typed.bits < least || typed.bits > 64) {
      fail_at(token, "expected a type, such as bool, int, float, 32, i8 or f16");
    }
    return typed;
  }

  bool at_literal() const {
    const std::string_view next = peek().text;
    return peek().kind == Token::Kind::number || next == "true" || next == "false" || next == "inf";
  }

  uint8_t literal(bool is_negated) {
    const Token token = take();
    Term added{.kind = Term::Kind::literal, .sort = Sort::integer, .is_constant = true};
    const bool is_hex = token.text.starts_with("0x");
    const bool is_float = token.text == "inf" || token.text.find_first_of(".e") != std::string_view::npos;
    const auto integer = parse_digits<uint64_t>(token.text.substr(is_hex ? 2 : 0), is_hex ? 16 : 10);
    const auto real = parse_real<double>(token.text);
    if (!is_negated && (token.text == "true" || token.text == "false")) {
      added.sort = Sort::boolean;
      added.literal = token.text == "true" ? 1 : 0;
    } else if (integer) {
      added.literal = is_negated ? -*integer : *integer;
    } else if (real && is_float && !is_hex) {
      added.sort = Sort::floating;
      added.literal = std::bit_cast<uint64_t>(is_negated ? -*real : *real);
    } else {
      fail_at(token, "expected a number");
    }
    return add(token, added);
  }

  // After `.`
  Term selection(uint8_t operand) {
    const Token names = word("lanes, such as x or zyx");
    LaneMap lanes;
    for (size_t i = 0; i < names.text.size(); ++i) {
      const size_t lane = kLaneNames.find(names.text[i]);
      if (lane == std::string_view::npos || i == kMaxLanes)
        fail_at(names, "expected lanes, such as x or zyx");
      lanes.set(i, static_cast<uint32_t>(lane));
    }
    return {.kind = Term::Kind::selection,
            .arity = 1,
            .args = {operand},
            .is_constant = term(operand).is_constant,
            .count = static_cast<uint8_t>(names.text.size()),
            .literal = lanes.bits()};
  }

  template <class ParseOperand>
  Operands operands(ParseOperand parse_operand) {
    expect("(");
    Operands parsed = {parse_operand()};
    while (accept(",")) parsed.push_back(parse_operand());
    expect(")");
    return parsed;
  }

  void set_operands(Term& call, const Token& name, const Operands& args, size_t arity) const {
    if (args.size() != arity) {
      fail_at(name, format("'{}' takes {} operand{}", name.text, arity, arity == 1 ? "" : "s"));
    }
    call.arity = static_cast<uint8_t>(arity);
    std::ranges::copy(args, call.args.begin());
  }

  // An op, or `vec`.
  Term operation(Term typed, const Token& name, const Operands& args) const {
    if (name.text == "vec") {
      if (args.size() < 2 || args.size() > kMaxArity) fail_at(name, "'vec' takes 2 to 4 operands");
      typed.kind = Term::Kind::vector;
      set_operands(typed, name, args, args.size());
      return typed;
    }
    const auto op = op_named(name.text);
    if (!op || !is_arithmetic(*op)) fail_at(name, format("unknown op '{}'", name.text));
    typed.op = *op;
    set_operands(typed, name, args, info(*op).arity);
    return typed;
  }

  void bind(const Token& name, uint8_t index) {
    if (find_name(name.text) != Term::kNone) fail_at(name, format("'{}' is already bound", name.text));
    scope_.names.emplace_back(name.text, index);
  }

  // Whether a selection follows the pattern that starts at the next token.
  bool is_selected() const {
    TokenCursor ahead = scope_.cursor;
    for (int depth = 0; !ahead.at_end();) {
      const std::string_view next = ahead.take().text;
      depth += static_cast<int>(next == "(") - static_cast<int>(next == ")");
      if (depth < 0 || (depth == 0 && (next == "," || next == "=>"))) break;
      if (depth == 0 && next == ".") return true;
    }
    return false;
  }

  // NOLINTBEGIN(misc-no-recursion): the limits on terms and on depth bound it.
  // Each term of a pattern comes before its operands.
  uint8_t pattern() {
    if (accept("-")) return literal(true);
    if (at_literal()) return literal(false);

    const uint8_t selected = is_selected() ? add(peek(), {}) : Term::kNone;
    const bool is_constant = accept("#");
    const Token name = word("a pattern");
    const Term typed = type_suffix();
    uint8_t index = add(name, typed);
    const bool is_call = !is_constant && peek().text == "(";
    if (is_call) {
      const Term call = operation(typed, name, operands([&] { return pattern(); }));
      term(index) = call;
    } else if (const uint8_t first = find_name(name.text); first == Term::kNone) {
      term(index).kind = is_constant ? Term::Kind::constant : Term::Kind::variable;
      bind(name, index);
    } else {
      if (is_constant && term(first).kind != Term::Kind::constant)
        fail_at(first, "the first use needs the '#'");
      term(index).kind = Term::Kind::bound;
      term(index).args[0] = first;
    }
    if (selected != Term::kNone) {
      expect(".");
      term(selected) = selection(std::exchange(index, selected));
    }
    if (is_call && index != 0 && accept("as")) bind(word("a name"), index);
    return index;
  }

  uint8_t add_call(const Token& token, Term call) {
    call.is_constant = std::ranges::all_of(call.operands(), [&](uint8_t i) { return term(i).is_constant; });
    return add(token, call);
  }

  const Operator* next_operator(bool is_prefix) const {
    const auto found = std::ranges::find_if(kOperators, [&](const Operator& candidate) {
      return candidate.symbol == peek().text && (candidate.precedence == 0) == is_prefix;
    });
    return found == kOperators.end() ? nullptr : &*found;
  }

  uint8_t apply(const Operator& written, const Token& token, uint8_t left, uint8_t right = 0) {
    if (written.swaps_operands) std::swap(left, right);
    const Op op = written.on_integers != Op::nop ? written.on_integers : written.on_booleans;
    const uint8_t index = add_call(token, {.op = op, .arity = info(op).arity, .args = {left, right}});
    syntax_.terms[index].written_as = &written;
    return index;
  }

  // Each term of an expression comes after its operands.
  uint8_t expression(int least_precedence = 1) {
    uint8_t left = prefixed();
    for (const Operator* infix; (infix = next_operator(false)) != nullptr;) {
      if (infix->precedence < least_precedence) break;
      const Token token = take();
      left = apply(*infix, token, left, expression(infix->precedence + 1));
    }
    return left;
  }

  uint8_t prefixed() {
    if (++depth_ > kMostDepth) fail_at(peek(), "nested too deeply");
    if (++steps_ > kMostSteps) fail_at(peek(), "the rule is too long");
    uint8_t index = 0;
    if (const Operator* prefix = next_operator(true)) {
      const Token token = take();
      index = token.text == "-" && at_literal() ? literal(true) : apply(*prefix, token, prefixed());
    } else if (accept("(")) {
      index = expression();
      expect(")");
    } else {
      index = at_literal() ? literal(false) : named();
    }
    while (peek().text == ".") {
      const Token point = take();
      index = add(point, selection(index));
    }
    --depth_;
    return index;
  }

  uint8_t named() {
    const Token name = word("an expression");
    Term typed = type_suffix();
    if (peek().text == "(") {
      const Operands args = operands([&] { return expression(); });
      if (const RuleDefinition* defined = find_definition(name, args[0]))
        return annotated(expand(*defined, name, args), typed, name);
      const auto found = std::ranges::find(kBuiltinNames, name.text);
      if (found == kBuiltinNames.end()) return add_call(name, operation(typed, name, args));
      typed.builtin = static_cast<Builtin>(found - kBuiltinNames.begin());
      return builtin(typed, name, args);
    }
    const uint8_t first = find_name(name.text);
    if (first == Term::kNone) fail_at(name, format("the pattern does not bind '{}'", name.text));
    if (scope_.call != nullptr) return annotated(first, typed, name);
    typed.kind = Term::Kind::bound;
    typed.args[0] = first;
    typed.is_constant = term(first).kind == Term::Kind::constant;
    return add(name, typed);
  }

  uint8_t annotated(uint8_t index, const Term& typed, const Token& name) {
    Term& existing = term(index);
    const auto merge = [&](auto& have, auto want) {
      using Field = decltype(want);
      if (want != Field{} && have != Field{} && have != want) fail_at(name, "this already has another type");
      if (want != Field{}) have = want;
    };
    merge(existing.sort, typed.sort);
    merge(existing.bits, typed.bits);
    return index;
  }

  // The latest that fits, so that a file keeps its own when a later release adds one of that name.
  const RuleDefinition* find_definition(const Token& name, uint8_t first_operand) const {
    bool is_defined = false;
    for (size_t i = scope_.definitions.size(); i-- > 0;) {
      const RuleDefinition& defined = scope_.definitions[i];
      if (defined.name != name.text) continue;
      if (defined.sort == Sort::none || defined.sort == infer_sort(source_, syntax_, first_operand))
        return &defined;
      is_defined = true;
    }
    if (is_defined)
      fail_at(name, format("'{}' needs an operand of another sort, such as @int or @float", name.text));
    return nullptr;
  }

  // A body sees only the definitions before its own, so none can recur.
  uint8_t expand(const RuleDefinition& defined, const Token& name, const Operands& args) {
    if (args.size() != defined.parameters.size()) {
      fail_at(name, format("'{}' takes {} operand{}", name.text, defined.parameters.size(),
                           defined.parameters.size() == 1 ? "" : "s"));
    }
    Scope inner{TokenCursor(defined.body), {scope_.definitions.data(), &defined}, {}, &blamed(name)};
    for (size_t i = 0; i < args.size(); ++i) inner.names.emplace_back(defined.parameters[i], args[i]);
    Scope outer = std::exchange(scope_, std::move(inner));
    const uint8_t index = expression();
    if (!scope_.cursor.at_end()) fail_at(peek(), format("unexpected '{}'", peek().text));
    scope_ = std::move(outer);
    return index;
  }
  // NOLINTEND(misc-no-recursion)

  uint8_t builtin(Term call, const Token& name, const Operands& args) {
    call.kind = Term::Kind::builtin;
    call.is_constant = true;
    const bool is_binary =
        call.builtin == Builtin::is_benign_sum || call.builtin == Builtin::is_exact_product;
    set_operands(call, name, args, is_binary ? 2 : 1);
    const bool has_constants = term(args.front()).is_constant && term(args.back()).is_constant;
    const bool has_name = term(args[0]).kind == Term::Kind::bound;
    if (call.builtin >= Builtin::known_zeros) {
      if (!has_constants && !has_name)
        fail_at(name, format("'{}' takes a constant, or a name from the pattern", name.text));
    } else if (call.builtin >= Builtin::has_one_digit) {
      if (!has_constants) fail_at(name, format("'{}' takes constants", name.text));
    } else if (call.builtin != Builtin::bits && !has_name) {
      fail_at(name, format("'{}' takes a name from the pattern", name.text));
    }
    return add(name, call);
  }

  static constexpr size_t kMostDepth = 64, kMostSteps = 8 * kMaxRuleTerms;

  const RuleSource& source_;
  Scope scope_;
  RuleSyntax syntax_;
  size_t depth_ = 0, steps_ = 0;
};

}  // namespace

RuleSyntax parse_rule(const RuleSource& source, std::span<const Token> tokens,
                      std::span<const RuleDefinition> definitions) {
  return RuleParser(source, tokens, definitions).parse();
}

}  // namespace satura
