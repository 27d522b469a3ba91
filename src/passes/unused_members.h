// Takes the members that nothing reads or writes out of the structs in buffers and push constants. The rest
// keep their offsets, which GLSL can express only at the top of a block, so no level does this unasked.
#pragma once

#include "ir/module.h"

namespace satura {

void drop_unused_members(Module& module);

}  // namespace satura
