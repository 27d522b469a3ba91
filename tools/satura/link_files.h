// One pipeline through the linker, with the checks that the flags ask for.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/optimizer_flags.h"
#include "common/verdict.h"
#include "satura/link.h"
#include "satura/report.h"

namespace satura::tool {

struct LinkedFiles {
  std::vector<std::string> inputs;  // Their bytes.
  LinkResult result;
  std::vector<std::string> warnings;

  // But for its name and its baseline.
  ReportRow row(size_t stage) const;
};

// Throws an error that names its place.
LinkedFiles link_files(std::span<const std::string> paths, const OptimizerFlags& flags);

// Reads the stages of a pipeline, and puts them in order. Throws Unsupported, or an error that names its
// place.
std::vector<Module> load_stages(std::span<const std::string> paths, std::span<const std::string> bytes,
                                const Options& options);

}  // namespace satura::tool
