// What constant operands tell about arithmetic. `inst` need not be in the body, but its arguments are.
#pragma once

#include "ir/module.h"

namespace satura {

// The constant that the instruction computes. None if an operand is not constant, if the result is
// undefined, or if the device might compute other bits and the flags do not excuse that.
Global fold(Module& module, const Body& body, const Inst& inst);

}  // namespace satura
