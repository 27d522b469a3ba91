// Text from a module or a file's name, made safe to show on a terminal.
#pragma once

#include <string>
#include <string_view>

namespace satura {

// Control characters, and bytes that are not UTF-8, become escapes such as `\x1b` and `\n`.
std::string printable(std::string_view name);
// The same for a whole message, whose line feeds and tabs stay.
std::string printable_lines(std::string_view text);

}  // namespace satura
