// The command lines of both tools. They share a file because CLI11 is slow to compile.
#pragma once

#include <string>
#include <variant>

#include "satura/optimizer.h"

namespace satura::tool {

// The command line has been answered or refused, and nothing is left to do.
struct Exit {
  int status = 0;
};

struct OptimizeCommand {
  std::string input = "-", output;
  Options options;
  bool validate = false;
};

struct PrintCommand {
  std::string input = "-";
  Level level = Level::none;
};

std::variant<Exit, OptimizeCommand> parse_satura_opt_arguments(int count, const char* const* arguments);
std::variant<Exit, PrintCommand> parse_satura_arguments(int count, const char* const* arguments);

}  // namespace satura::tool
