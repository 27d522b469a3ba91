// Matrices, arrays and structs that are put together and taken apart again.
#pragma once

#include "simplify/builder.h"

namespace satura {

Value build_construct(Builder& builder, const Inst& inst);
Value build_extract(Builder& builder, const Inst& inst);
Value build_insert(Builder& builder, const Inst& inst);

}  // namespace satura
