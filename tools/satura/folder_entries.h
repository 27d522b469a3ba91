// Which files of a folder the commands take for modules.
#pragma once

#include <filesystem>

namespace satura::tool {

// Whether it ends in `.spv`, in any case of letters.
bool has_module_name(const std::filesystem::path& path);
// Whether it is a regular file that starts with SPIR-V's magic number.
bool starts_as_module(const std::filesystem::path& path);
// A named pipe, say, which would keep whoever opens it waiting.
bool is_special_file(const std::filesystem::path& path);

}  // namespace satura::tool
