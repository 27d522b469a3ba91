// Divides a Python file into statements, and those into tokens.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "rules/lexer.h"

namespace satura {

struct PythonToken {
  bool is_string() const { return text.starts_with('\'') || text.starts_with('"'); }
  bool is_number() const;
  // Or a keyword.
  bool is_name() const;
  bool opens() const { return text == "(" || text == "[" || text == "{"; }
  // Of a string, without its quotes.
  std::string_view content() const;

  std::string_view text;
  size_t line = 0;
  size_t last = 0;  // The position of the bracket that closes this one. Of any other token, its own.
};

struct PythonStatement {
  std::vector<PythonToken> tokens;  // The last one is empty, and no other is.
  size_t indent = 0;
  bool follows_semicolon = false;
};

// Throws InvalidRule if a string or a bracket is never closed.
std::vector<PythonStatement> python_statements(const RuleSource& source);

}  // namespace satura
