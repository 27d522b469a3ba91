// The operands at which other inputs could make an instruction do something else.
#pragma once

#include <span>

#include "eval/evaluate_cells.h"
#include "ir/module.h"

namespace satura::check {

struct Decision {
  enum Kind : uint8_t {
    branch,     // The operand is a condition or a selector.
    threshold,  // The operand is compared with `bound`.
    hazard,     // The instruction is undefined if the operand is `bound`.
  };

  Kind kind = branch;
  uint32_t number = 0;  // Among those of the instruction.
  Cell operand, bound;
  FunctionId function;
  Value instruction;
};

// Whether the op compares its first operand with each of the others.
bool compares(Op op);

// Those of an arithmetic instruction, without their function and instruction.
SmallVector<Decision, 4> decisions_in(const Inst& inst, std::span<const CellOperand> operands);

}  // namespace satura::check
