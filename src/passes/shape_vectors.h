// Moves a swizzle to before the lanewise ops that feed it, where that takes fewer instructions. This drops
// the lanes that nothing reads, and rejoins lanes that do the same:
//
//   (vec4(a, 0) * k).xyz          ->  a * k.xyz
//   vec2(v.x * 2, v.y * 3)        ->  v * vec2(2, 3)
#pragma once

#include "ir/module.h"

namespace satura {

bool shape_vectors(Module& module, Function& function);

}  // namespace satura
