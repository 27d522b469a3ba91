// What `satura batch --report` writes. docs/checking.md describes the JSON.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace satura::tool {

struct Size {
  uint64_t bytes = 0;
  uint64_t instructions = 0;  // In functions, without OpLine and OpNoLine.
};

// Throws InvalidInput if the bytes are not a row of whole SPIR-V instructions.
Size measure_module(std::string_view bytes);

struct ReportRow {
  std::string name;
  std::string_view status;  // "optimized", "unchanged" or "failed".
  std::string message;
  std::optional<Size> input, baseline, output;
};

// `baseline` says in words what the outputs are compared with.
std::string report_as_json(std::span<const ReportRow> rows, const std::string& baseline);
std::string report_as_page(std::span<const ReportRow> rows, const std::string& baseline);

}  // namespace satura::tool
