#pragma once

#include "spirv/read/context.h"
#include "spirv/reader.h"

namespace satura {

// Reads a type, a constant, a variable or whatever else defines an id outside of functions.
void read_declaration(ReadContext& context, const Instruction& inst, const ConstantHook& declare_constant);

// Adds names, decorations and forward references, once everything that they can name is declared.
void finish_declaration(ReadContext& context, const Instruction& inst);

}  // namespace satura
