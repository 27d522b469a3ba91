// Gives the parts of a variable variables of their own. The code must be simplified, and is left for a walk.
#pragma once

#include "ir/module.h"

namespace satura {

// Each element or member that is used takes the bindings after those of the ones before it. Buffers stay
// whole. Throws InvalidInput for a varying index.
void split_descriptors(Module& module, bool splits_arrays, bool splits_structs);

// Arrays and matrices with a location become scalars and vectors, unless their index varies.
void split_interface_variables(Module& module);

}  // namespace satura
