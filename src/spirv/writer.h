#pragma once

#include <cstdint>
#include <vector>

#include "ir/module.h"

namespace satura {

enum class Unused : uint8_t {
  keep,  // Writes every instruction and declaration that it can, each where it stands.
  drop,  // Writes only what is needed, and chooses the place of each floating value.
};

// Rewrites the module's control flow into the shapes that SPIR-V has. Throws Unsupported.
std::vector<uint32_t> write_spirv(Module& module, Unused unused);

}  // namespace satura
