// A resource cannot be a phi. One that is assigned on one way through a construct, and undefined on the
// others, is made again after it, from indices that can be:
//
//   if (c) t = all[i];  use(t);     becomes     k = c ? i : 0;  use(all[k]);
#pragma once

#include "ir/module.h"

namespace satura {

// Takes one level of constructs. Returns whether it changed anything.
bool rebuild_assigned_resources(Module& module, FunctionId id);

}  // namespace satura
