#pragma once

#include "ir/module.h"

namespace satura {

// Replaces the arithmetic of a simplified function by the cheapest equal form that a bounded search finds.
void saturate(Module& module, FunctionId function);

}  // namespace satura
