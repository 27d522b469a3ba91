// Finds the tuples in the lists of a Python file, without running it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rules/lexer.h"

namespace satura {

struct PythonValue {
  enum class Kind : uint8_t { tuple, string, number, boolean };

  Kind kind = Kind::tuple;
  std::string text;  // Of all but a tuple. A boolean is `true` or `false`.
  std::vector<PythonValue> items;
};

struct PythonEntry {
  size_t line = 0;
  PythonValue tuple;
  std::string obstacle;  // If it is not a literal.
};

// Those that may be rules: their first item is no string or number. A name stands for the literal that the
// file assigns to it, and a letter that is never assigned for itself as a string.
// Throws InvalidRule if a string or a bracket is never closed.
std::vector<PythonEntry> python_entries(const RuleSource& source);

}  // namespace satura
