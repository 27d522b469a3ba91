// From an opcode to the op that models it. Each gives nop if there is none.
#pragma once

#include "ir/ops.h"

namespace satura {

Op op_for(Encoding::Set set, uint32_t opcode);

// The op that computes a "greater" comparison when its operands are swapped.
Op mirrored(uint32_t opcode);

}  // namespace satura
