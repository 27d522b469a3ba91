// Where no OpUndef may be written, zero takes its place. In a phi that costs a move, and hides from the
// driver that only one way matters. So there an undefined value becomes what a front end writes for it: a
// load of a local that is never set. Nothing may simplify afterwards.
#pragma once

#include "ir/module.h"

namespace satura {

bool leave_unset(Module& module, Function& function);

}  // namespace satura
