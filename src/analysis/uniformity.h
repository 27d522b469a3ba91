// Which values are the same for a whole draw or dispatch.
#pragma once

#include "ir/module.h"

namespace satura {

// A constant, or what is read from a fixed place in a uniform block or in the push constants. It only guides
// costs, so it does not follow arithmetic or control flow.
bool is_uniform_source(const Module& module, const Body& body, Value value);

}  // namespace satura
