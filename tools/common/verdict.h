// What `satura check` and `satura-opt --check` make of two modules.
#pragma once

#include <cstdint>
#include <string>

#include "ir/module.h"

namespace satura::tool {

struct Verdict {
  // These are also the exit statuses.
  enum Kind : uint8_t { no_difference = 0, different = 1, cannot_tell = 3 };

  Kind kind = cannot_tell;
  std::string text;
  std::string missed;  // One line on the code that no run reached. Empty if there is none.
};

struct CheckOptions {
  uint32_t effort = 1;  // Multiplies the runs and the steps.
  uint32_t seed = 0;    // Picks other inputs.
  // Only then does each instruction have a place of its own to run in.
  bool are_both_spirv = false;
};

Verdict check_modules(const Module& original, const Module& changed, const CheckOptions& options);
// The stages are in order.
Verdict check_pipelines(std::span<const Module> original, std::span<const Module> changed,
                        const CheckOptions& options);

// Throws if they differ. Otherwise gives the warning for `--check`, or nothing.
std::string enforce(const Verdict& verdict);

}  // namespace satura::tool
