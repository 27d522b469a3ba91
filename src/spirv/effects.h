// What the optimizer may assume of the instructions that the IR carries. The grammar does not say.
#pragma once

#include "ir/carried.h"

namespace satura {

Effect core_effect(uint32_t opcode);
Effect glsl_effect(uint32_t number);

bool ends_block(uint32_t opcode);

}  // namespace satura
