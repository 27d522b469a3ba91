// Shapes of control flow that a driver or a specification asks for.
#pragma once

#include <string>
#include <vector>

#include "ir/module.h"

namespace satura {

// A fragment shader may begin and end its interlock only once, so one pair takes in all.
void place_interlocks(Module& module);

// HLSL lets a stage without derivatives name them, in code that it never runs. They become zero, and a
// barrier that the stage may not have goes. Returns a warning for each kind.
std::vector<std::string> replace_invalid_opcodes(Module& module);

}  // namespace satura
