#include "satura/report.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "common/module_file.h"
#include "explain/markup.h"
#include "ir/spirv_names.h"
#include "satura/report_page.h"
#include "support/bits.h"
#include "support/error.h"

namespace satura::tool {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const std::optional<Size>& size) {
  return size ? Json{{"bytes", size->bytes}, {"instructions", size->instructions}} : Json();
}

Json totals(std::span<const ReportRow> rows, uint64_t Size::*measure) {
  uint64_t before = 0, after = 0, helped = 0, hurt = 0, compared = 0;
  double logarithms = 0;
  for (const ReportRow& row : rows) {
    if (!row.baseline || !row.output) continue;
    const uint64_t old_size = (*row.baseline).*measure, new_size = (*row.output).*measure;
    before += old_size;
    after += new_size;
    helped += new_size < old_size ? 1 : 0;
    hurt += new_size > old_size ? 1 : 0;
    ++compared;
    logarithms +=
        std::log(std::max(1.0, static_cast<double>(new_size)) / std::max(1.0, static_cast<double>(old_size)));
  }
  // Rounded, so that the host's logarithm does not show.
  const double ratio =
      std::round(1e4 * std::exp(logarithms / std::max(1.0, static_cast<double>(compared)))) / 1e4;
  return {{"baseline", before}, {"output", after}, {"mean_ratio", ratio},
          {"helped", helped},   {"hurt", hurt},    {"same", compared - helped - hurt}};
}

std::string dump(std::span<const ReportRow> rows, const std::string& baseline, int indent) {
  Json shaders = Json::array();
  for (const ReportRow& row : rows) {
    shaders.push_back({{"name", row.name},
                       {"status", row.status},
                       {"message", row.message},
                       {"input", to_json(row.input)},
                       {"baseline", to_json(row.baseline)},
                       {"output", to_json(row.output)}});
  }
  const Json report = {
      {"version", 1},
      {"baseline", baseline},
      {"totals",
       {{"instructions", totals(rows, &Size::instructions)}, {"bytes", totals(rows, &Size::bytes)}}},
      {"shaders", std::move(shaders)}};
  // A file's name need not be UTF-8.
  return report.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Size measure_module(std::string_view bytes) {
  constexpr size_t kHeaderWords = 5;
  const std::vector<uint32_t> words = to_words(bytes);
  if (!is_spirv(bytes) || words.size() < kHeaderWords) fail("not SPIR-V: it does not start with a header");
  Size size{.bytes = bytes.size()};
  bool is_in_function = false;
  for (size_t i = kHeaderWords; i < words.size();) {
    const uint32_t word = words[0] == spv::MagicNumber ? words[i] : byte_swap(words[i]);
    const uint32_t opcode = word & spv::OpCodeMask, length = word >> spv::WordCountShift;
    if (length == 0 || length > words.size() - i) fail("the instruction at word {} has a wrong length", i);
    is_in_function |= opcode == spv::OpFunction;
    size.instructions += is_in_function && opcode != spv::OpLine && opcode != spv::OpNoLine ? 1 : 0;
    i += length;
  }
  return size;
}

std::string report_as_json(std::span<const ReportRow> rows, const std::string& baseline) {
  return dump(rows, baseline, 2) + "\n";
}

std::string report_as_page(std::span<const ReportRow> rows, const std::string& baseline) {
  return format("{}{}<div id=\"data\" hidden>{}</div>\n<script>{}</script>\n",
                page_head("satura report", kReportStyle), kReportBody, escape(dump(rows, baseline, -1)),
                kReportScript);
}

}  // namespace satura::tool
