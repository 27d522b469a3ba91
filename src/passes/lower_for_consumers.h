// Writes in another way what the passes have brought in and a consumer refuses. It is for what has another
// spelling that drivers compile to the same code, so no pass need avoid it. Nothing may simplify afterwards.
//
//   band %a, %b of vectors             select %a, %b, false
//   An infinite or NaN constant        Its bits, cast; in GLSL ES 1.00 a division by zero
//   A constant index out of range      The same number, loaded from a local
//   A switch on OpSpecConstantOp       A switch on a copy of it
#pragma once

#include "ir/module.h"

namespace satura {

bool lower_for_consumers(Module& module, Function& function);

}  // namespace satura
