// Which files `satura batch` reads and writes. All is settled before the first output is written.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "satura/commands.h"
#include "satura/pipeline_list.h"

namespace satura::tool {

struct PlannedModule {
  std::filesystem::path path;  // From the input folder.
  uintmax_t bytes = 0;
  std::string error;  // Why it gets no output.
};

struct BatchPlan {
  std::vector<PlannedModule> modules;  // Sorted by path. None is the input of a pipeline.
  std::vector<ListedPipeline> pipelines;
  std::vector<std::string> warnings;  // One for each module or folder that is left out.
  // If the output folder lies inside the input folder: the file that tells later runs what it holds.
  std::filesystem::path marker;
};

// Throws an error that names its place if nothing can be done safely.
BatchPlan plan_batch(const BatchCommand& command);

}  // namespace satura::tool
