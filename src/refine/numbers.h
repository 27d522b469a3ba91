// What each kind of arithmetic term gives on numbers. Folding and sampling both ask here.
#pragma once

#include <cstdint>

#include "refine/term.h"

namespace satura::refine {

// For a kind whose operands are integers, and whose result is one or a truth. `a` has `operand_bits`.
uint64_t compute_integer(Kind kind, uint32_t bits, uint32_t operand_bits, uint64_t a, uint64_t b);
// For a kind whose operands and result are reals.
double compute_real(Kind kind, uint64_t payload, double x, double y);

// How far off a constant may be that an optimizer computed as `value`: four units in its last place.
double rounding_of(double value, uint32_t bits);
bool is_representable(double value, uint32_t bits);

}  // namespace satura::refine
