#pragma once

#include <string_view>

#include "ir/module.h"
#include "support/error.h"

namespace satura {

// Its message starts with `FILE:LINE:COLUMN: `.
struct InvalidText : InvalidInput {
  using InvalidInput::InvalidInput;
};

// Reads and verifies IR text, which docs/ir.md describes. Throws InvalidText.
Module parse_module(std::string_view text, std::string_view file_name = "text");

}  // namespace satura
