// Rules as they were written, on their way from tokens to tables.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rules/lexer.h"
#include "rules/rule.h"

namespace satura {

// Stands for one op at each sort, or for none.
struct Operator {
  std::string_view symbol;
  int precedence = 0;  // Of an infix operator; 0 for a prefix.
  Op on_integers = Op::nop, on_floats = Op::nop, on_booleans = Op::nop;
  bool swaps_operands = false;
};

struct TermSyntax {
  Term term;
  Token token;
  const Operator* written_as = nullptr;  // If so, `term.op` is only a stand-in with the same shapes.
};

struct RuleSyntax {
  Token name;
  Rule rule;
  std::vector<TermSyntax> terms;
  std::string options;
  bool continues_family = false;
};

// A function that a rule may call. Several may share a name if their first parameters differ in sort.
struct RuleDefinition {
  std::string_view name;
  Sort sort = Sort::none;
  std::vector<std::string_view> parameters;
  std::vector<Token> body;  // Ends with a token of kind `end`.
};

// All the rules of a file, with their types. Its definitions are added to `definitions`.
std::vector<RuleSyntax> parse_rule_file(const RuleSource& source, std::vector<RuleDefinition>& definitions);

// The predicates that every file may call.
std::vector<RuleDefinition> standard_definitions();

// `tokens` hold one rule or one member of a family, and end with a token of kind `end`.
RuleSyntax parse_rule(const RuleSource& source, std::span<const Token> tokens,
                      std::span<const RuleDefinition> definitions);

// Gives every term its type, and every operator its op.
void infer_types(const RuleSource& source, RuleSyntax& syntax);

// What the terms that have been parsed so far say of one of them.
Sort infer_sort(const RuleSource& source, RuleSyntax syntax, uint8_t term);

}  // namespace satura
