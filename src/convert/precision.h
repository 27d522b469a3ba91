// Trades precision for speed, as phones want.
#pragma once

#include "ir/module.h"

namespace satura {

// Marks all arithmetic, loads and samples of 32-bit floats as RelaxedPrecision.
void relax_floats(Module& module);

// Relaxed arithmetic on scalars and vectors is done in 16 bits. Variables, images and matrices keep their
// types.
void convert_relaxed_to_half(Module& module);

}  // namespace satura
