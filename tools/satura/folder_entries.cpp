#include "satura/folder_entries.h"

#include <algorithm>
#include <fstream>

#include "common/module_file.h"
#include "common/paths.h"

namespace satura::tool {

bool has_module_name(const std::filesystem::path& path) {
  const std::string name = text_of(path.filename());
  const size_t dot = name.rfind('.');
  return dot != std::string::npos && std::ranges::equal(name.substr(dot + 1), std::string_view("spv"), {},
                                                        [](char letter) { return letter | 0x20; });
}

bool starts_as_module(const std::filesystem::path& path) {
  std::error_code ignored;
  std::string magic(sizeof(uint32_t), '\0');
  return is_regular_file(path, ignored) &&
         std::ifstream(path, std::ios::binary).read(magic.data(), std::ssize(magic)) && is_spirv(magic);
}

bool is_special_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_other(path, ignored);
}

}  // namespace satura::tool
