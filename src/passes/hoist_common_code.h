// Moves a guarded value, such as a sample or a load of a uniform, to before a construct, if both arms compute
// it, or if it is computed inside the construct and surely again after it. The next walk then shares the two.
#pragma once

#include "ir/module.h"

namespace satura {

bool hoist_common_code(const Module& module, Function& function);

}  // namespace satura
