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

struct ExplainCommand {
  std::string input = "-";
  std::string page;  // None for text on standard output.
  OptimizerFlags flags;
};

struct CheckCommand {
  // The exit status for a bad file or command line, since 1 means a difference.
  static constexpr int kTrouble = 2;

  std::vector<std::string> paths;  // The originals, and then what they became.
  uint32_t effort = 1, seed = 0;
  bool proves = false;
};

struct BatchCommand {
  std::filesystem::path input, output, baseline;
  std::vector<std::string> reports;
  std::string pipelines;
  OptimizerFlags flags;
  unsigned threads = 0;  // Zero for one on each core.
  bool proves = false;
};

struct LinkCommand {
  std::vector<std::string> stages;
  std::filesystem::path output;
  std::string report;
  OptimizerFlags flags;
};

struct ProveCommand {
  std::vector<std::string> rule_paths;  // None for the built-in rules.
  unsigned seconds = 60;
  bool is_verbose = false;
};

using Command =
    std::variant<Exit, PrintCommand, ExplainCommand, CheckCommand, BatchCommand, LinkCommand, ProveCommand>;

Command parse_command(std::vector<std::string> arguments);

}  // namespace satura::tool
