#include "tests/files/test_file.h"

#include <algorithm>
#include <utility>

#include "tests/support/tools.h"

namespace satura::test {

namespace fs = std::filesystem;

std::vector<fs::path> test_file_paths() {
  const fs::path root = source_dir() / "tests/files";
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    if (entry.is_regular_file() && entry.path().parent_path() != root) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

TestFile::TestFile(fs::path file) : path(std::move(file)), text(read_text(path)), directives(text) {}

bool TestFile::has_flag(const std::string& flag) const {
  return std::ranges::count(split_words(directives.setting("flags")), flag) != 0;
}

bool TestFile::needs_newer_tools() const {
  return has("needs") && khronos_tools_year() < std::stoi(directives.setting("needs"));
}

std::vector<uint32_t> TestFile::compile() const {
  const std::string target = directives.setting("target", kDefaultEnvironment);
  if (path.extension() == ".spvasm") return assemble(text, target);
  return compile_glsl(path, target, split_words(directives.setting("glslang")));
}

std::string TestFile::complaints(std::span<const uint32_t> words) const {
  return validation_errors(words, directives.setting("target", kDefaultEnvironment),
                           split_words(directives.setting("validator")));
}

}  // namespace satura::test
