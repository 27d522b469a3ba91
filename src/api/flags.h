// The flags of spirv-opt and satura's own. The tools, the C API and the compatibility header all read them
// here. Mistakes throw InvalidOptions.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "satura/optimizer.h"

namespace satura {

// What is left of a command line.
using Arguments = std::span<const std::string>;

enum class Takes : uint8_t {
  nothing,
  value,     // After `=`, or as the next argument.
  optional,  // After `=`.
  number,    // The same, or the next argument if that is one.
};

template <class State>
struct Flag {
  std::string_view name;
  void (*apply)(State& state, std::string_view value);
  Takes takes = Takes::nothing;
};

// The part of an argument before its `=`.
std::string_view flag_name(std::string_view argument);
// Moves past the first argument, and its value.
std::string_view take_value(Arguments& rest, Takes takes);

// If the first argument is in the table, applies it and moves past it.
template <class State, size_t kCount>
bool take_flag(const Flag<State> (&table)[kCount], State& state, Arguments& rest) {
  const auto* flag = std::ranges::find(table, flag_name(rest.front()), &Flag<State>::name);
  if (flag == std::end(table)) return false;
  flag->apply(state, take_value(rest, flag->takes));
  return true;
}

struct OptionFlags {
  // If the first argument is a flag of the library, applies it and moves past it.
  bool take(Arguments& rest);
  // `unasked` is the level when no flag asks for any work.
  Options finish(Level unasked = Level::copy) const;

  Options options;
  std::vector<std::string> validator_flags;  // For spirv-val.
  std::optional<Level> level;
  std::optional<Level> pass_level;  // The highest that a flag for a single pass needs: none, or copy.
  bool implies_level = false;      // A flag that adds work of satura's own means -O, unless a level is given.
  bool removes_variables = false;  // Without a level, only some passes do.
};

// Names the closest flag among the library's and the others, if one is close.
[[noreturn]] void fail_unknown_flag(std::string_view argument, std::vector<std::string_view> others = {});

}  // namespace satura
