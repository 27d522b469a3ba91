// Loads just the member or lane that is used, where the access that leads to it can take one more index.
#pragma once

#include "ir/module.h"

namespace satura {

bool narrow_loads(Module& module, Function& function);

}  // namespace satura
