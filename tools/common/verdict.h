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
};

// `effort` multiplies the runs and the steps, and `seed` picks other inputs.
Verdict check_modules(const Module& original, const Module& changed, uint32_t effort = 1, uint32_t seed = 0);

}  // namespace satura::tool
