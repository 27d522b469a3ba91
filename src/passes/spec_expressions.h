#pragma once

#include "ir/module.h"

namespace satura {

// The constant that an OpSpecConstantOp or OpSpecConstantComposite is for every specialization, or the
// specialization constant that it merely repeats. None if there is neither.
Global fold_spec_expression(Module& module, Type type, const Carried& expression);

}  // namespace satura
