// The effects of the instructions that the IR carries. The grammar does not give them.
#pragma once

#include "ir/module.h"

namespace satura {

// What the opcode alone says. Throws InvalidInput if an OpExtInst names no instruction set.
Effects default_effects(const Module& module, const Carried& inst);

// Samples, fetches, gathers and reads, as against queries.
bool reads_texels(uint32_t opcode);

bool ends_block(uint32_t opcode);

}  // namespace satura
