// Which variables of a module's interface stay when no code uses them.
#pragma once

#include "ir/module.h"

namespace satura {

// Whether the pipeline, or another stage, behaves differently because the variable is declared.
bool matters_when_unused(const Module& module, const GlobalInfo& variable);

}  // namespace satura
