// A module from SPIR-V or from IR text.
#pragma once

#include <string>
#include <string_view>

#include "ir/module.h"
#include "satura/optimizer.h"

namespace satura::tool {

// Whether the bytes are text with a function of the IR in it, and not the source code of a shader.
bool is_ir_text(std::string_view bytes);

// SPIR-V is stripped and specialized as the options ask.
// Throws InvalidText, which names `place` itself, or InvalidInput or Unsupported.
Module load_module(std::string_view bytes, const std::string& place, const Options& options);

}  // namespace satura::tool
