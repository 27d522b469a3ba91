// Finds the built-in `Position` output, which is a variable of its own or a member of a block.
#pragma once

#include "ir/module.h"

namespace satura {

bool holds_position(const Module& module, const GlobalInfo& global);
// Whether a store through the pointer may change a position.
bool points_to_position(const Module& module, const Body& body, Value pointer);

}  // namespace satura
