#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "ir/verify_types.h"

namespace satura {

// Sees each specialization constant before anything is built on it, so that even an array's length can become
// known. It may change the constant, and returns the global that stands for it.
using ConstantHook = std::function<Global(Module& module, GlobalInfo constant)>;

// Reads and verifies a module of either byte order. Throws InvalidInput or Unsupported.
Module read_spirv(std::span<const uint32_t> words, const ConstantHook& declare_constant = {},
                  Strictness strictness = Strictness::full);

}  // namespace satura
