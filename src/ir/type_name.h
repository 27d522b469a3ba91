// What types are called, in messages and in IR text.
#pragma once

#include <string>

#include "ir/types.h"

namespace satura {

// A scalar, vector or matrix: `bool`, `s16`, `i32x4`, or `f32x3x4` for four columns of `f32x3`.
std::string numeric_type_name(const Types& types, Type type);

// Any type, or none, in a few words for a message.
std::string describe(const Types& types, Type type);

}  // namespace satura
