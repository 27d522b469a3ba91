// The command lines of both tools. They share a file because CLI11 is slow to compile.
#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "satura/optimizer.h"

namespace satura::tool {

// The command line has been answered or refused, and nothing is left to do.
struct Exit {
  int status = 0;
};

struct OptimizeCommand {
  std::string input = "-", output;
  Options options;
  std::vector<std::string> rule_paths;
  bool validate = false, prints_stats = false;
};

struct PrintCommand {
  std::string input = "-";
  Options options{.level = Level::none};
  std::vector<std::string> rule_paths;
};

struct BatchCommand {
  std::filesystem::path input, output;
  Options options;
  std::vector<std::string> rule_paths;
  unsigned threads = 0;  // Zero for one on each core.
};

struct ProveCommand {
  std::vector<std::string> rule_paths;  // None for the built-in rules.
  unsigned seconds = 60;
  bool is_verbose = false;
};

std::variant<Exit, OptimizeCommand> parse_satura_opt_arguments(int count, const char* const* arguments);
std::variant<Exit, PrintCommand, BatchCommand, ProveCommand> parse_satura_arguments(
    int count, const char* const* arguments);

}  // namespace satura::tool
