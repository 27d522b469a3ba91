// Passes make, merge and retype locals and parameters without a thought for their decorations. This makes
// those true again, once, at the end.
#pragma once

#include "ir/module.h"

namespace satura {

// Drops `NonWritable` from a local that may be written, and declares a physical pointer `Aliased` if it says
// neither that nor `Restrict`, as older validators demand.
void mend_local_decorations(Module& module, Function& function);

}  // namespace satura
