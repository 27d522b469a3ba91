// The files in the folders beside this one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "tests/files/directives.h"

namespace satura::test {

// Sorted.
std::vector<std::filesystem::path> test_file_paths();

struct TestFile {
  explicit TestFile(std::filesystem::path file);

  bool is_ir() const { return path.extension() == ".ir"; }
  bool has(const std::string& setting) const { return directives.settings.contains(setting); }
  bool has_flag(const std::string& flag) const;
  bool needs_newer_tools() const;
  // For assembly and GLSL.
  std::vector<uint32_t> compile() const;
  // What spirv-val says of a module in this file's environment. Empty if it is valid.
  std::string complaints(std::span<const uint32_t> words) const;

  std::filesystem::path path;
  std::string text;
  Directives directives;
};

}  // namespace satura::test
