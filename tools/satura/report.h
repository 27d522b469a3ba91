// What `--report` writes. docs/checking.md describes the JSON.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/verdict.h"
#include "satura/link.h"
#include "satura/unused_variables.h"

namespace satura::tool {

struct Size {
  uint64_t bytes = 0;
  uint64_t instructions = 0;  // In functions, without OpLine and OpNoLine.
  std::optional<uint64_t> cost;
};

// Throws InvalidInput if the bytes are not a row of whole SPIR-V instructions.
Size measure_module(std::string_view bytes, bool with_cost = true);

struct ReportRow {
  std::string name;
  std::string_view status = "failed";  // Or "optimized" or "unchanged".
  std::string message;
  std::optional<Size> input, baseline, output;
  std::optional<Verdict::Kind> verdict;  // Of `--check`.
  std::string proof;                     // With `--prove`: kProved, or why not.
  std::string hash;                      // Of the output.
  UnusedVariables unused;
};

// For a result that is `ok()`. It has no name and no baseline yet.
ReportRow make_row(std::string_view input, const Result& result, bool with_costs = true);
// With only the status and the bytes.
ReportRow make_short_row(std::string_view input, const Result& result);

struct ReportPipeline {
  std::string name;
  std::vector<std::string> stages;  // The names of their rows.
  std::vector<VaryingChange> varyings;
};

struct Report {
  std::string baseline;  // In words, what the outputs are compared with.
  std::vector<ReportRow> rows;
  std::vector<ReportPipeline> pipelines;
};

std::string report_as_json(const Report& report);
std::string report_as_page(const Report& report);

}  // namespace satura::tool
