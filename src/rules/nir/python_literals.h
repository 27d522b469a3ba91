// Python's literals, and the names that stand for them.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rules/nir/python_tokens.h"

namespace satura {

struct PythonValue {
  enum class Kind : uint8_t { tuple, string, number, boolean };

  Kind kind = Kind::tuple;
  std::string text;  // Of all but a tuple. A boolean is `true` or `false`.
  std::vector<PythonValue> items;
};

// A name without a value is assigned something that only running the file would tell.
using PythonNames = std::map<std::string_view, std::optional<PythonValue>>;

// The value of all of `tokens`. A letter that is not among the names stands for itself as a string.
// Throws Unsupported if they are no literal.
PythonValue python_literal(std::span<const PythonToken> tokens, const PythonNames& names);

}  // namespace satura
