// Whether float instructions get an FPFastMathMode that the IR does not give them.
//
// Under SPV_KHR_float_controls2 even a load or an extract may assume that it sees no NaN, unless it is
// decorated. Passes make and merge moves freely and give them no modes. So where a module has to ask for
// NaNs, infinities or signed zeros instruction by instruction, every move of floats is written with `None`.
#pragma once

#include "ir/module.h"

namespace satura {

enum class MoveModes : uint8_t { implied, stated };

MoveModes choose_move_modes(const Module& module);

// The flags to decorate an instruction with. A part of one counts as a move.
Flags with_float_mode(const Types& types, MoveModes modes, Op op, Type result, Flags flags);

}  // namespace satura
