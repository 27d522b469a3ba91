#include "common/optimizer_flags.h"

#include "common/module_file.h"
#include "common/system.h"
#include "support/error.h"
#include "support/invalid_options.h"

namespace satura::tool {
namespace {

using Value = std::string_view;

struct State {
  OptimizerFlags tool;
  OptionFlags library;
  bool is_in_config = false;
};

void take_all(State& state, Arguments rest);

std::string read_named(State& state, const std::string& path) {
  state.tool.files.push_back(path);
  try {
    return read_file(path);
  } catch (const std::runtime_error& error) {
    fail<InvalidOptions>("{}: {}", input_name(path), error.what());
  }
}

// White space parts the flags, except between double quotes, and `#` starts a comment.
std::vector<std::string> split_config(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) fail<InvalidOptions>("it is not UTF-8 text");
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::vector<std::string> words;
  bool is_in_word = false, is_quoted = false, is_comment = false;
  for (const char letter : text) {
    is_comment = is_comment ? letter != '\n' && letter != '\r' : letter == '#' && !is_in_word;
    if (is_comment ||
        (!is_quoted && std::string_view(" \t\r\n\f\v").find(letter) != std::string_view::npos)) {
      is_in_word = false;
      continue;
    }
    if (!is_in_word) words.emplace_back();
    is_in_word = true;
    is_quoted ^= letter == '"';
    if (letter != '"') words.back() += letter;
  }
  if (is_quoted) fail<InvalidOptions>("a quote is never closed");
  return words;
}

void take_config(State& state, Value path) {
  if (state.is_in_config) fail<InvalidOptions>("it cannot hold -Oconfig itself");
  const std::string text = read_named(state, std::string(path));
  state.is_in_config = true;
  try {
    take_all(state, split_config(text));
  } catch (const InvalidOptions& error) {
    fail<InvalidOptions>("{}: {}", path, error.what());
  }
  state.is_in_config = false;
}

void add_rules(State& state, Value value) {
  const std::string path(value);
  state.library.options.rules.push_back({input_name(path), read_named(state, path)});
  state.library.implies_level = true;
}

template <bool OptimizerFlags::*kFlag>
void set(State& state, Value /*value*/) {
  state.tool.*kFlag = true;
}

constexpr Flag<State> kFlags[] = {
    {"-Oconfig", take_config, Takes::value},
    {"--rules", add_rules, Takes::value},
    {"--validate", set<&OptimizerFlags::validates>},
    {"--check", set<&OptimizerFlags::checks>},
    {"--stats", set<&OptimizerFlags::prints_stats>},
    {"--print-all", set<&OptimizerFlags::prints_code>},
    {"--time-report", set<&OptimizerFlags::prints_time>},
};

void take_all(State& state, Arguments rest) {
  while (!rest.empty()) {
    if (take_flag(kFlags, state, rest) || state.library.take(rest)) continue;
    // What follows these is a path, whatever it looks like.
    const size_t count = rest.front() == "--" ? rest.size() : rest.front() == "-o" && rest.size() > 1 ? 2 : 1;
    for (const std::string& argument : rest.first(count)) state.tool.others.push_back(argument);
    rest = rest.subspan(count);
  }
}

}  // namespace

OptimizerFlags take_optimizer_flags(Arguments arguments, Level unasked) {
  State state;
  take_all(state, arguments);
  state.tool.options = state.library.finish(unasked);
  state.tool.validator_flags = std::move(state.library.validator_flags);
  return std::move(state.tool);
}

void fail_unknown_argument(std::string_view argument, std::vector<std::string_view> own_flags) {
  if (!argument.starts_with('-')) fail<InvalidOptions>("unexpected argument {}", argument);
  for (const Flag<State>& flag : kFlags) own_flags.push_back(flag.name);
  own_flags.insert(own_flags.end(), {"--help", "--version"});
  fail_unknown_flag(argument, std::move(own_flags));
}

}  // namespace satura::tool
