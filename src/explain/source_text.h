// The source code that a module holds for debuggers.
#pragma once

#include <map>
#include <string>

#include "ir/source_line.h"

namespace satura {

// Without the space around each line. Empty if the module holds none.
std::map<SourceLine, std::string> source_text(const Module& module);

}  // namespace satura
