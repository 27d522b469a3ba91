#pragma once

#include <string>
#include <string_view>

namespace satura::tool {

// In hexadecimal, as `sha256sum` prints it.
std::string sha256(std::string_view bytes);

}  // namespace satura::tool
