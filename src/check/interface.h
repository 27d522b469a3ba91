// Compares what a pipeline sees of two modules without running them: execution modes, the types and
// qualifiers of inputs and outputs, the kinds and formats of descriptors, and the strides and matrix layouts
// in buffers.
#pragma once

#include <string>

#include "check/program.h"
#include "check/wiring.h"

namespace satura::check {

// The first difference, or nothing. What the changed module does not use may be gone, or differ.
// Wired variables are left out.
std::string interface_difference(const Program& original, const Program& changed,
                                 const Wiring* of_original = nullptr, const Wiring* of_changed = nullptr);

}  // namespace satura::check
