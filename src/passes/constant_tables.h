// A local that is only filled with constants gets them as its first value, once, at the start of the
// function. Equal tables become one, and loads with constant indices fold.
#pragma once

#include "ir/module.h"

namespace satura {

bool make_constant_tables(Module& module, Function& function);

}  // namespace satura
