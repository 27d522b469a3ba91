// The flags that every optimizing command takes: the library's, and those that need files or a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/flags.h"
#include "satura/optimizer.h"

namespace satura::tool {

struct OptimizerFlags {
  Options options;
  std::vector<std::string> validator_flags;
  bool validates = false, checks = false, prints_stats = false, prints_code = false, prints_time = false;
  std::vector<std::string> files;   // Those of rules and of flags, which were read.
  std::vector<std::string> others;  // The arguments that are none of these flags, in order.
};

// Reads the files that flags name. `unasked` is the level when no flag asks for any work. Throws an error
// that names its place.
OptimizerFlags take_optimizer_flags(Arguments arguments, Level unasked);

// Suggests one of those flags, or of the command's own.
[[noreturn]] void fail_unknown_argument(std::string_view argument, std::vector<std::string_view> own_flags);

}  // namespace satura::tool
