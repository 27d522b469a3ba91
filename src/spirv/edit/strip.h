// Removes what only debuggers and reflection read. It needs no grammar, so it works on any module.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace satura {

struct Stripped {
  bool debug = false;         // Names, source text, lines and debug information. Not DebugPrintf.
  bool non_semantic = false;  // Every NonSemantic.* instruction, and HLSL's reflection decorations.
};

// Throws InvalidInput.
std::vector<uint32_t> strip(std::span<const uint32_t> words, Stripped stripped);

}  // namespace satura
