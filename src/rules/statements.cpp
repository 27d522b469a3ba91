// Divides a file into definitions, lists and rules, and spells out the members of each family.
#include <algorithm>
#include <map>

#include "rules/syntax.h"

namespace satura {
namespace {

constexpr size_t kMostMembers = 256;

using Tokens = std::vector<Token>;

bool starts_statement(std::span<const Token> tokens) {
  if (tokens.size() < 3) return tokens.size() == 1;
  if (tokens[1].text == ":") return true;
  const bool has_kind = tokens[0].text == "explore" || tokens[0].text == "lower";
  return (has_kind && tokens[2].text == ":") ||
         (tokens[0].text == "define" && tokens[1].kind == Token::Kind::word) ||
         (tokens[0].text == "list" && tokens[2].text == "=");
}

Tokens closed(std::span<const Token> part) {
  Tokens tokens(part.begin(), part.end());
  tokens.push_back({Token::Kind::end, part.back().text.substr(part.back().text.size())});
  return tokens;
}

class Statement {
 public:
  Statement(const RuleSource& source, std::span<const Token> tokens) : source_(source), cursor_(tokens) {}

  // define NAME(PARAMETER[@SORT], ...) = EXPRESSION
  RuleDefinition definition() {
    expect("define");
    RuleDefinition defined{.name = word()};
    expect("(");
    do {
      defined.parameters.push_back(word());
      if (defined.parameters.size() > 1 || !cursor_.accept("@")) continue;
      defined.sort = cursor_.accept("int") ? Sort::integer : Sort::floating;
      if (defined.sort == Sort::floating && !cursor_.accept("float")) fail_here("expected int or float");
    } while (cursor_.accept(","));
    expect(")");
    expect("=");
    defined.body.assign(cursor_.rest().begin(), cursor_.rest().end());
    return defined;
  }

  // RULE [for NAME in VALUE, ...] [for (NAME, ...) in (VALUE, ...), ...]...
  std::vector<Tokens> members() {
    const std::span<const Token> all = cursor_.rest();
    cursor_.take();
    while (!cursor_.at_end() && cursor_.peek().text != "for") cursor_.take();
    std::vector<Tokens> members = {closed(all.first(all.size() - cursor_.rest().size()))};
    while (cursor_.accept("for")) members = multiply(members);
    if (!cursor_.at_end()) fail_here("expected ',', 'for' or the next rule");
    return members;
  }

 private:
  [[noreturn]] void fail_here(std::string_view cause) const { source_.fail_at(cursor_.peek().text, cause); }
  void expect(std::string_view text) {
    if (!cursor_.accept(text)) fail_here(format("expected '{}'", text));
  }
  std::string_view word() {
    if (cursor_.peek().kind != Token::Kind::word) fail_here("expected a name");
    return cursor_.take().text;
  }

  // Any tokens up to a comma or bracket that they have not opened.
  Tokens value() {
    Tokens tokens;
    for (int depth = 0; !cursor_.at_end(); tokens.push_back(cursor_.take())) {
      const std::string_view next = cursor_.peek().text;
      if (depth == 0 && (next == "," || next == ")" || next == "for")) break;
      depth += static_cast<int>(next == "(") - static_cast<int>(next == ")");
    }
    if (tokens.empty()) fail_here("expected a value");
    return tokens;
  }

  std::vector<Tokens> multiply(const std::vector<Tokens>& members) {
    const bool has_tuples = cursor_.accept("(");
    std::vector<std::string_view> names = {word()};
    while (has_tuples && cursor_.accept(",")) names.push_back(word());
    if (has_tuples) expect(")");
    expect("in");

    std::vector<Tokens> product;
    do {
      if (product.size() + members.size() > kMostMembers) {
        fail_here(format("a family has at most {} members", kMostMembers));
      }
      std::vector<Tokens> values;
      for (size_t i = 0; i < names.size(); ++i) {
        if (has_tuples) expect(i == 0 ? "(" : ",");
        values.push_back(value());
      }
      if (has_tuples) expect(")");
      for (const Tokens& member : members) product.push_back(substituted(member, names, values));
    } while (cursor_.accept(","));
    return product;
  }

  Tokens substituted(const Tokens& member, std::span<const std::string_view> names,
                     std::span<const Tokens> values) const {
    Tokens result;
    bool is_past_name = false;
    for (const Token& token : member) {
      const auto found = is_past_name ? std::ranges::find(names, token.text) : names.end();
      const auto put = found == names.end() ? std::span(&token, 1) : std::span(values[found - names.begin()]);
      result.insert(result.end(), put.begin(), put.end());
      is_past_name |= token.text == ":";
      if (result.size() > 8 * kMaxRuleTerms) fail_here("the rule is too long");
    }
    return result;
  }

  const RuleSource& source_;
  TokenCursor cursor_;
};

// The name of a list stands for its values, after `in`.
Tokens with_lists_spelled_out(const Tokens& tokens, const std::map<std::string_view, Tokens>& lists) {
  Tokens result;
  std::string_view before;
  for (const Token& token : tokens) {
    const auto list = before == "in" ? lists.find(token.text) : lists.end();
    const auto put = list == lists.end() ? std::span(&token, 1) : std::span(list->second);
    result.insert(result.end(), put.begin(), put.end());
    before = token.text;
  }
  return result;
}

}  // namespace

std::vector<RuleSyntax> parse_rule_file(const RuleSource& source, std::vector<RuleDefinition>& definitions) {
  std::vector<RuleSyntax> rules;
  std::map<std::string_view, Tokens> lists;
  const Tokens all = source.tokens();
  for (std::span<const Token> rest = all; rest.size() > 1;) {
    size_t length = rest.size() > 3 && rest[2].text == ":" ? 2 : 1;
    while (!starts_statement(rest.subspan(length))) ++length;
    const Tokens tokens = closed(rest.first(length));
    rest = rest.subspan(length);

    if (tokens[0].text == "define" && tokens[1].text != ":") {
      definitions.push_back(Statement(source, tokens).definition());
      continue;
    }
    if (tokens.size() > 3 && tokens[0].text == "list" && tokens[2].text == "=") {
      lists[tokens[1].text].assign(tokens.begin() + 3, tokens.end() - 1);
      continue;
    }
    const size_t first = rules.size();
    for (const Tokens& member : Statement(source, with_lists_spelled_out(tokens, lists)).members()) {
      RuleSyntax& rule = rules.emplace_back(parse_rule(source, member, definitions));
      rule.continues_family = rules.size() > first + 1;
      infer_types(source, rule);
    }
  }
  return rules;
}

}  // namespace satura
