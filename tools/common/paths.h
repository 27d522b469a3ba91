// Paths in strings are UTF-8. On Windows, std::filesystem would take them in a code page.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace satura::tool {

inline std::filesystem::path path_of(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

inline std::string text_of(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

// With forward slashes, for reports.
inline std::string portable_text_of(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace satura::tool
