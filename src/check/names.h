// The names that a module and the grammar give to things, for messages.
#pragma once

#include <string>
#include <string_view>

#include "ir/carried.h"

namespace satura::check {

// Empty if there is no name.
std::string name_in(const Annotations& annotations);

// "Flat" for ("Decoration", 14). The number, if the grammar does not know it.
std::string enumerant_name(std::string_view kind, uint32_t value);

}  // namespace satura::check
