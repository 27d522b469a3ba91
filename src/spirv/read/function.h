#pragma once

#include <span>

#include "ir/verify_types.h"
#include "spirv/read/context.h"
#include "spirv/read/float_modes.h"
#include "spirv/read/memory_order.h"

namespace satura {

// `code` runs from OpFunction to just before OpFunctionEnd. All signatures must be read before any body.
void read_signature(ReadContext& context, std::span<const Instruction> code);
void read_body(ReadContext& context, const FloatModes& modes, const MemoryOrder& order,
               std::span<const Instruction> code, Strictness strictness);

}  // namespace satura
