// Exponentials, logarithms and trigonometry that give the same bits on every host, as libm's do not.
#pragma once

#include "ir/ops.h"

namespace satura {

// `op` is one of fexp to fatanh, but for radians and degrees. Only fpow and fatan2 read `second`.
// The error is a few units in a double's last place. Outside the op's domain the result is arbitrary.
double elementary(Op op, double first, double second);

}  // namespace satura
