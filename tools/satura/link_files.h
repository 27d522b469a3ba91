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
  ReportRow row(size_t stage, bool with_costs) const;
};

// Throws an error that names its place. `verdict` gets that of `--check`, even then.
LinkedFiles link_files(std::span<const std::string> paths, const OptimizerFlags& flags,
                       std::optional<Verdict::Kind>* verdict);

// Reads the stages of a pipeline, and puts them in order. Throws Unsupported, or an error that names its
// place.
std::vector<Module> load_stages(std::span<const std::string> paths, std::span<const std::string> bytes,
                                const Options& options);

}  // namespace satura::tool
