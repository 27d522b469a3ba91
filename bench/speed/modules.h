#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "common/module_file.h"
#include "common/system.h"
#include "satura/optimizer.h"

namespace satura::bench {

using Words = std::vector<uint32_t>;

// The files, and the .spv files under the folders, that satura can optimize.
inline std::vector<Words> load_modules(std::span<char* const> places) {
  std::vector<std::filesystem::path> paths;
  for (const char* place : places) {
    if (!std::filesystem::is_directory(place)) {
      paths.emplace_back(place);
      continue;
    }
    for (const auto& entry : std::filesystem::recursive_directory_iterator(place)) {
      if (entry.path().extension() == ".spv") paths.push_back(entry.path());
    }
  }
  std::ranges::sort(paths);
  std::vector<Words> modules;
  for (const std::filesystem::path& path : paths) {
    Words words = tool::to_words(tool::read_file(path.string()));
    if (optimize(words, {Level::none}).status == Status::optimized) modules.push_back(std::move(words));
  }
  return modules;
}

}  // namespace satura::bench
