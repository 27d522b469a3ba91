#pragma once

#include <cstdint>
#include <span>

#include "ir/module.h"

namespace satura {

// Reads and verifies a module of either byte order. Throws InvalidInput or Unsupported.
Module read_spirv(std::span<const uint32_t> words);

}  // namespace satura
