// The names that a module and the grammar give to things, for messages.
#pragma once

#include <string>
#include <string_view>

#include "ir/variables.h"

namespace satura::check {

// "Flat" for ("Decoration", 14). The number, if the grammar does not know it.
std::string enumerant_name(std::string_view kind, uint32_t value);

}  // namespace satura::check
