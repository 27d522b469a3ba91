// Where in the source code an instruction came from.
#pragma once

#include <cstdint>
#include <string>

#include "ir/module.h"

namespace satura {

struct SourceLine {
  auto operator<=>(const SourceLine&) const = default;

  std::string file;
  uint32_t number = 0;  // Zero if the module does not say.
};

SourceLine source_line(const Module& module, Origin origin);

}  // namespace satura
