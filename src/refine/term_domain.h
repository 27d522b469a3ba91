// The domain of terms, for eval/meaning.h. Floats are reals here.
#pragma once

#include "refine/arithmetic.h"

namespace satura::refine {

// Appends the op's lanes and traps.
void compute_by_formula(Graph& graph, Prover& prover, Op op, const TypeInfo& type,
                        std::span<const Argument> operands, Computed& result);

}  // namespace satura::refine
