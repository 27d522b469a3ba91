// The file of `satura batch --pipelines`. docs/linking.md gives its format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "satura/optimizer.h"

namespace satura::tool {

struct ListedStage {
  std::filesystem::path input, output;  // From the input folder, and from the output folder.
  std::string place;                    // "FILE:LINE", for messages.
};

struct ListedPipeline {
  std::string name, place;
  std::vector<ListedStage> stages;
  std::vector<ConstantValue> specialize;
};

// Throws an error that starts with the file's name and a line.
std::vector<ListedPipeline> parse_pipeline_list(const std::string& file, std::string_view text);

}  // namespace satura::tool
