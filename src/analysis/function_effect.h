#pragma once

#include "ir/module.h"

namespace satura {

// What a call to the function does, from what its callees are known to do. At best it is `guarded`.
Effect find_effect(const Module& module, const Function& function);

}  // namespace satura
