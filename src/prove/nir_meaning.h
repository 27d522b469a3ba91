// NIR defines results that SPIR-V leaves undefined: a shift masks its count, `x / 0` is 0, and the root of a
// negative number is NaN. An entry in NIR's notation claims to keep those too.
#pragma once

#include <span>

#include "prove/instance.h"

namespace satura {

// Adds SPIR-V's op to the instance, with the guards that give it NIR's meaning. None if it needs no guard.
Value add_as_in_nir(Module& module, Instance& instance, Op op, Type type, std::span<const Value> args);

}  // namespace satura
