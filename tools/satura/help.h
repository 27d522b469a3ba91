#pragma once

#include <string>
#include <string_view>

namespace satura::tool {

// Of the whole tool, if there is no such command.
std::string help_for(std::string_view command);

}  // namespace satura::tool
