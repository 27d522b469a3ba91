// Says on each access what older modules say on the variable.
#pragma once

#include "ir/module.h"

namespace satura {

// From GLSL450 to the Vulkan memory model. A module with another is left as it is.
void upgrade_memory_model(Module& module);

// Marks the built-ins that change as a ray-tracing stage or a demoted fragment runs. It must come before any
// simplification.
void spread_volatile(Module& module);

}  // namespace satura
