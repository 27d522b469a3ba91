// Writes the outputs of the commands that have several.
#pragma once

#include <filesystem>
#include <span>

#include "common/system.h"

namespace satura::tool {

// The same for all names of a file, whether or not it exists yet.
std::filesystem::path resolved(const std::filesystem::path& path);

// All of them or none. Throws an error that names its place.
void write_with_folders(std::span<const FileContents> files);

// The same, but leaves alone a file that has those bytes already, so that nothing is built again because of
// it. Returns how many it wrote.
size_t write_if_changed(std::vector<FileContents> files);

}  // namespace satura::tool
