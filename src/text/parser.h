#pragma once

#include <string_view>

#include "ir/module.h"

namespace satura {

// Reads and verifies IR text. Throws InvalidInput, whose message starts with `FILE:LINE:COLUMN: `.
Module parse_module(std::string_view text, std::string_view file_name = "text");

}  // namespace satura
