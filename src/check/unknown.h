// Stands in for the instructions that the interpreter does not model: equal operands give equal results,
// and others most likely do not.
#pragma once

#include <span>
#include <string>

#include "check/inputs.h"
#include "eval/cell.h"
#include "ir/module.h"

namespace satura::check {

// The opcode and the operands that are not values, in words that are the same in any module.
std::string signature_of(const Module& module, const Carried& inst);

// Fills in `result`, whose cells bring their sorts. Floats vary smoothly with float operands, so that a
// texture coordinate which is within its tolerance gives a texel that is.
void unknown_function(const Inputs& inputs, uint64_t key, std::span<const Cell> operands,
                      std::span<Cell> result);

}  // namespace satura::check
