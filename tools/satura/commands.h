// The command line of `satura`. It is all in one file because CLI11 is slow to compile.
#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "common/optimizer_flags.h"

namespace satura::tool {

// The command line has been answered or refused, and nothing is left to do.
struct Exit {
  int status = 0;
};

struct PrintCommand {
  std::string input = "-";
  OptimizerFlags flags;
};

struct BatchCommand {
  std::filesystem::path input, output;
  OptimizerFlags flags;
  unsigned threads = 0;  // Zero for one on each core.
};

struct ProveCommand {
  std::vector<std::string> rule_paths;  // None for the built-in rules.
  unsigned seconds = 60;
  bool is_verbose = false;
};

using Command = std::variant<Exit, PrintCommand, BatchCommand, ProveCommand>;

Command parse_command(std::vector<std::string> arguments);

}  // namespace satura::tool
