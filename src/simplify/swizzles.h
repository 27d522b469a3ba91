// Keeps swizzles canonical: each lane names the instruction that computes it, so none is ever nested, and
// two that hold the same lanes are one value.
#pragma once

#include "simplify/builder.h"

namespace satura {

Value build_swizzle(Builder& builder, const Inst& inst);

// Arithmetic whose constant or undefined operands leave it only lanes to move. None if it is not.
Value arithmetic_as_move(Builder& builder, const Inst& inst);

}  // namespace satura
