// Keeps a command from replacing a file that it reads.
#pragma once

#include <span>
#include <string>

namespace satura::tool {

// Throws InvalidOptions if `output` is one of `inputs`, under whatever name. The input "-" is the file behind
// standard input, if there is one.
void refuse_to_replace(const std::string& output, std::span<const std::string> inputs);

}  // namespace satura::tool
