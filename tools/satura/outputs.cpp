#include "satura/outputs.h"

#include <fstream>

#include "common/module_file.h"
#include "common/paths.h"
#include "support/error.h"
#include "support/printable.h"

namespace satura::tool {
namespace {

namespace fs = std::filesystem;

bool is_up_to_date(const FileContents& file) {
  std::error_code error;
  if (!fs::is_regular_file(path_of(file.path), error) ||
      fs::file_size(path_of(file.path), error) != file.bytes.size())
    return false;
  std::string old(file.bytes.size(), '\0');
  return std::ifstream(path_of(file.path), std::ios::binary).read(old.data(), std::ssize(old)) &&
         old == file.bytes;
}

}  // namespace

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  return error ? path : real.has_filename() ? real : real.parent_path();
}

void write_with_folders(std::span<const FileContents> files) {
  for (const FileContents& file : files) {
    std::error_code error;
    if (const fs::path folder = path_of(file.path).parent_path(); !folder.empty())
      fs::create_directories(folder, error);
    if (error)
      fail<std::runtime_error>("{}: cannot create its folder: {}", printable(file.path), error.message());
  }
  size_t current = 0;
  try {
    write_files(files, current);
  } catch (const std::exception& error) {
    throw std::runtime_error(describe_failure(files[current].path, error));
  }
}

size_t write_if_changed(std::vector<FileContents> files) {
  std::erase_if(files, is_up_to_date);
  write_with_folders(files);
  return files.size();
}

}  // namespace satura::tool
