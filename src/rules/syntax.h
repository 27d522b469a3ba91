// One rule as it was written: the parser's result, and what type inference completes.
#pragma once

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
};

RuleSyntax parse_rule(RuleLexer& lexer);

// Gives every term its type, and every operator its op.
void infer_types(const RuleLexer& lexer, RuleSyntax& syntax);

}  // namespace satura
