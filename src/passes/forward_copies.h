// Does without a local array or struct that is a copy: of memory that does not change while the copy is in
// use, or of another local that it can share its memory with, as the arguments of an inlined call can.
#pragma once

#include "ir/module.h"

namespace satura {

bool forward_copies(Module& module, Function& function);

}  // namespace satura
