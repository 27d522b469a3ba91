#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <utility>

#include "rules/syntax.h"
#include "support/format.h"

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

struct BuiltinName {
  std::string_view name;
  Builtin builtin;
  uint8_t arity;
  bool reads_lanes;
};

constexpr std::array<BuiltinName, 5> kBuiltins = {{
    {"bits", Builtin::bits, 1, false},
    {"is_not_const", Builtin::is_not_const, 1, false},
    {"is_power_of_two", Builtin::is_power_of_two, 1, true},
    {"is_benign_sum", Builtin::is_benign_sum, 2, true},
    {"is_exact_product", Builtin::is_exact_product, 2, true},
}};

constexpr std::array<std::pair<std::string_view, Flags>, 5> kFreedomNames = {{
    {"nnan", flag::kNoNan},
    {"ninf", flag::kNoInf},
    {"nsz", flag::kNoSignedZero},
    {"recip", flag::kReciprocal},
    {"inexact", flag::kInexact},
}};

template <class Number, class... Base>
bool parse_whole(std::string_view text, Number& number, Base... base) {
  const auto [past, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc() && past == text.data() + text.size();
}

class RuleParser {
 public:
  explicit RuleParser(RuleLexer& lexer) : lexer_(lexer) {}

  RuleSyntax parse() {
    Rule& rule = syntax_.rule;
    if (lexer_.accept("explore")) rule.kind = RuleKind::exploration;
    syntax_.name = word("a rule's name");
    lexer_.expect(":");
    pattern();
    if (term(0).kind != Term::Kind::op) fail_at(0, "a pattern must start with an op");
    rule.pattern_size = static_cast<uint8_t>(syntax_.terms.size());
    lexer_.expect("=>");
    rule.replacement = expression();
    if (lexer_.accept("if")) {
      rule.condition = expression();
      if (!term(rule.condition).is_constant) fail_at(rule.condition, "a condition may only read constants");
    }
    if (lexer_.accept("needs")) rule.needs = freedoms();
    return std::move(syntax_);
  }

 private:
  Term& term(uint8_t index) { return syntax_.terms[index].term; }
  [[noreturn]] void fail_at(uint8_t index, std::string_view cause) const {
    lexer_.fail_at(syntax_.terms[index].token, cause);
  }

  uint8_t add(const Token& token, const Term& added) {
    const size_t limit = syntax_.rule.pattern_size == 0 ? kMaxPatternTerms : kMaxRuleTerms;
    if (syntax_.terms.size() == limit) lexer_.fail_at(token, format("more than {} terms", limit));
    syntax_.terms.push_back({added, token});
    return static_cast<uint8_t>(syntax_.terms.size() - 1);
  }

  Token word(std::string_view role) {
    if (lexer_.peek().kind != Token::Kind::word) lexer_.fail_at(lexer_.peek(), format("expected {}", role));
    return lexer_.take();
  }

  uint8_t find_name(std::string_view name) const {
    const auto found = std::ranges::find(names_, name, &std::pair<std::string_view, uint8_t>::first);
    return found == names_.end() ? Term::kNone : found->second;
  }

  Flags freedoms() {
    Flags flags;
    do {
      const Token name = word("a freedom");
      const auto* found =
          std::ranges::find(kFreedomNames, name.text, &std::pair<std::string_view, Flags>::first);
      if (found == kFreedomNames.end()) lexer_.fail_at(name, "expected nnan, ninf, nsz, recip or inexact");
      flags |= found->second;
    } while (lexer_.accept(","));
    return flags;
  }

  // After `@`: bool, int, float, 32, i32 or f32.
  void type_suffix(uint8_t index) {
    if (!lexer_.accept("@")) return;
    const Token token = lexer_.take();
    Term& typed = term(index);
    std::string_view width = token.text;
    if (width.starts_with('i')) typed.sort = Sort::integer;
    if (width.starts_with('f')) typed.sort = Sort::floating;
    if (width == "bool") typed.sort = Sort::boolean;
    if (width == "bool" || width == "int" || width == "float") return;
    if (width.starts_with('i') || width.starts_with('f')) width.remove_prefix(1);
    const uint8_t least = typed.sort == Sort::floating ? 16 : 8;
    if (!parse_whole(width, typed.bits) || !std::has_single_bit(typed.bits) || typed.bits < least ||
        typed.bits > 64) {
      lexer_.fail_at(token, "expected a type, such as bool, int, float, 32, i8 or f16");
    }
  }

  bool at_literal() const {
    const Token& next = lexer_.peek();
    return next.kind == Token::Kind::number || next.text == "true" || next.text == "false";
  }

  uint8_t literal(bool is_negated) {
    const Token token = lexer_.take();
    Term added{.kind = Term::Kind::literal, .sort = Sort::integer, .is_constant = true};
    const bool is_hex = token.text.starts_with("0x");
    double real = 0;
    if (!is_negated && (token.text == "true" || token.text == "false")) {
      added.sort = Sort::boolean;
      added.literal = token.text == "true" ? 1 : 0;
    } else if (parse_whole(token.text.substr(is_hex ? 2 : 0), added.literal, is_hex ? 16 : 10)) {
      if (is_negated) added.literal = -added.literal;
    } else if (token.text.find('.') != std::string_view::npos && parse_whole(token.text, real)) {
      added.sort = Sort::floating;
      added.literal = std::bit_cast<uint64_t>(is_negated ? -real : real);
    } else {
      lexer_.fail_at(token, "expected a number");
    }
    return add(token, added);
  }

  template <class ParseOperand>
  void operands(uint8_t call, ParseOperand parse_operand) {
    lexer_.expect("(");
    uint8_t count = 0;
    do {
      const uint8_t operand = parse_operand();
      if (count < kMaxArity) term(call).args[count] = operand;
      ++count;
    } while (lexer_.accept(","));
    if (count != term(call).arity) {
      fail_at(call, format("'{}' takes {} operands", syntax_.terms[call].token.text, term(call).arity));
    }
    lexer_.expect(")");
  }

  void make_op(uint8_t index) {
    const std::string_view name = syntax_.terms[index].token.text;
    const auto op = op_named(name);
    if (!op || !is_arithmetic(*op)) fail_at(index, format("unknown op '{}'", name));
    term(index).kind = Term::Kind::op;
    term(index).op = *op;
    term(index).arity = info(*op).arity;
  }

  void bind(const Token& name, uint8_t index) {
    if (find_name(name.text) != Term::kNone) lexer_.fail_at(name, format("'{}' is already bound", name.text));
    names_.emplace_back(name.text, index);
  }

  // The limit on terms bounds this recursion.
  uint8_t pattern() {  // NOLINT(misc-no-recursion)
    if (lexer_.accept("-")) return literal(true);
    if (at_literal()) return literal(false);

    const bool is_constant = lexer_.accept("#");
    const Token name = word("a pattern");
    const uint8_t index = add(name, {.kind = is_constant ? Term::Kind::constant : Term::Kind::variable});
    type_suffix(index);
    if (!is_constant && lexer_.peek().text == "(") {
      make_op(index);
      operands(index, [&] { return pattern(); });  // NOLINT(misc-no-recursion)
      if (index != 0 && lexer_.accept("as")) bind(word("a name"), index);
    } else if (const uint8_t first = find_name(name.text); first == Term::kNone) {
      bind(name, index);
    } else {
      if (is_constant && term(first).kind != Term::Kind::constant)
        fail_at(first, "the first use needs the '#'");
      term(index).kind = Term::Kind::bound;
      term(index).args[0] = first;
    }
    return index;
  }

  bool has_constant_operands(uint8_t index) {
    return std::ranges::all_of(term(index).operands(), [&](uint8_t i) { return term(i).is_constant; });
  }

  const Operator* next_operator(bool is_prefix) const {
    const auto* found = std::ranges::find_if(kOperators, [&](const Operator& candidate) {
      return candidate.symbol == lexer_.peek().text && (candidate.precedence == 0) == is_prefix;
    });
    return found == kOperators.end() ? nullptr : found;
  }

  uint8_t apply(const Operator& written, const Token& token, uint8_t left, uint8_t right = 0) {
    if (written.swaps_operands) std::swap(left, right);
    const Op op = written.on_integers != Op::nop ? written.on_integers : written.on_booleans;
    const uint8_t index = add(token, {.op = op, .arity = info(op).arity, .args = {left, right}});
    term(index).is_constant = has_constant_operands(index);
    syntax_.terms[index].written_as = &written;
    return index;
  }

  // NOLINTBEGIN(misc-no-recursion): `prefixed` bounds the depth.
  uint8_t expression(int least_precedence = 1) {
    uint8_t left = prefixed();
    for (const Operator* infix; (infix = next_operator(false)) != nullptr;) {
      if (infix->precedence < least_precedence) break;
      const Token token = lexer_.take();
      left = apply(*infix, token, left, expression(infix->precedence + 1));
    }
    return left;
  }

  uint8_t prefixed() {
    if (++depth_ > kMaxRuleTerms) lexer_.fail_at(lexer_.peek(), "nested too deeply");
    uint8_t index = 0;
    if (const Operator* prefix = next_operator(true)) {
      const Token token = lexer_.take();
      index = token.text == "-" && at_literal() ? literal(true) : apply(*prefix, token, prefixed());
    } else if (lexer_.accept("(")) {
      index = expression();
      lexer_.expect(")");
    } else {
      index = at_literal() ? literal(false) : named();
    }
    --depth_;
    return index;
  }

  uint8_t named() {
    const Token name = word("an expression");
    const uint8_t index = add(name, {.kind = Term::Kind::bound});
    type_suffix(index);
    if (lexer_.peek().text != "(") {
      const uint8_t first = find_name(name.text);
      if (first == Term::kNone) fail_at(index, format("the pattern does not bind '{}'", name.text));
      term(index).args[0] = first;
      term(index).is_constant = term(first).kind == Term::Kind::constant;
    } else if (const auto* found = std::ranges::find(kBuiltins, name.text, &BuiltinName::name);
               found != kBuiltins.end()) {
      builtin(index, *found);
    } else {
      make_op(index);
      operands(index, [&] { return expression(); });
      term(index).is_constant = has_constant_operands(index);
    }
    return index;
  }

  void builtin(uint8_t index, const BuiltinName& callee) {
    term(index).kind = Term::Kind::builtin;
    term(index).builtin = callee.builtin;
    term(index).arity = callee.arity;
    term(index).is_constant = true;
    operands(index, [&] { return expression(); });
    if (callee.reads_lanes && !has_constant_operands(index)) {
      fail_at(index, format("'{}' takes constants", callee.name));
    }
    if (!callee.reads_lanes && term(term(index).args[0]).kind != Term::Kind::bound) {
      fail_at(index, format("'{}' takes a name from the pattern", callee.name));
    }
  }
  // NOLINTEND(misc-no-recursion)

  RuleLexer& lexer_;
  RuleSyntax syntax_;
  std::vector<std::pair<std::string_view, uint8_t>> names_;
  size_t depth_ = 0;
};

}  // namespace

RuleSyntax parse_rule(RuleLexer& lexer) { return RuleParser(lexer).parse(); }

}  // namespace satura
