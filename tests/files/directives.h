// The comments that tell a file test what to run and what to expect. docs/testing.md lists them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "satura/optimizer.h"

namespace satura::test {

struct Check {
  enum class Kind : uint8_t { later_line, next_line, count };

  Kind kind = Kind::later_line;
  std::string pattern;
  size_t count = 0;
  std::string function;  // In IR text, the function that the check stands in, as in `@main`.
  size_t line = 0;
};

// A `run:` line, with the checks that follow it.
struct Run {
  bool includes(Level level) const;

  std::vector<Level> levels;
  std::vector<Check> checks;
};

struct Directives {
  // Throws std::runtime_error, with the line's number, for one that is malformed.
  explicit Directives(std::string_view text);

  std::string setting(const std::string& name, std::string_view otherwise = "") const;

  std::vector<Run> runs;
  std::map<std::string, std::string> settings;
};

std::vector<std::string> split_words(std::string_view text);
std::string_view level_name(Level level);

// A line for each check that the output fails, so it is empty if all pass.
std::string failed_checks(const std::vector<Check>& checks, std::string_view output);

}  // namespace satura::test
