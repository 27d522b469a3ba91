// A function without a result returns as soon as it has nothing more to do. Liveness cannot see this, since
// it keeps every return, and so every branch that leads to one.
#pragma once

#include "ir/module.h"

namespace satura {

bool trim_tail(const Module& module, Function& function);

}  // namespace satura
