#pragma once

#include "ir/module.h"

namespace satura {

// The floating values that a derivative depends on, in a callee too. The other invocations of the quad must
// compute them as well, so none may go into a branch.
Table<Value, uint8_t> find_read_by_neighbours(const Module& module, const Body& body);

}  // namespace satura
