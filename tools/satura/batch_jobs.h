// The work of `satura batch`: each job is the modules with the same bytes, or one pipeline.
#pragma once

#include <string>
#include <vector>

#include "satura/batch_plan.h"
#include "satura/report.h"

namespace satura::tool {

struct BatchOutcome {
  Report report;  // A row for each output: the modules, and then the stages of the pipelines.
  std::vector<std::pair<std::string_view, std::string>> messages;  // With their severities.
  size_t duplicates = 0, up_to_date = 0;
};

BatchOutcome run_jobs(const BatchCommand& command, const BatchPlan& plan);

}  // namespace satura::tool
