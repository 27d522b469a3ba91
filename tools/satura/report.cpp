#include "satura/report.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>

#include "common/module_file.h"
#include "explain/markup.h"
#include "ir/spirv_names.h"
#include "satura/modelled_cost.h"
#include "satura/report_page.h"
#include "satura/sha256.h"
#include "support/bits.h"
#include "support/error.h"

namespace satura::tool {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const std::optional<Size>& size) {
  if (!size) return {};
  return {{"bytes", size->bytes},
          {"instructions", size->instructions},
          {"cost", size->cost ? Json(*size->cost) : Json()}};
}

Json to_json(std::optional<Verdict::Kind> verdict) {
  if (!verdict) return {};
  return verdict == Verdict::no_difference ? "no difference"
         : verdict == Verdict::different   ? "different"
                                           : "cannot tell";
}

Json totals(std::span<const ReportRow> rows,
            const std::function<std::optional<uint64_t>(const Size&)>& measure) {
  uint64_t before = 0, after = 0, helped = 0, hurt = 0, compared = 0;
  double logarithms = 0;
  for (const ReportRow& row : rows) {
    const std::optional<uint64_t> of_baseline = row.baseline ? measure(*row.baseline) : std::nullopt;
    const std::optional<uint64_t> of_output = row.output ? measure(*row.output) : std::nullopt;
    if (!of_baseline || !of_output) continue;
    const uint64_t old_size = *of_baseline, new_size = *of_output;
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

Json to_json(const ReportRow& row) {
  Json bindings = Json::array(), inputs = Json::array();
  for (const UnusedVariables::Binding& binding : row.unused.bindings)
    bindings.push_back({{"set", binding.set}, {"binding", binding.binding}, {"name", binding.name}});
  for (const UnusedVariables::Input& input : row.unused.inputs)
    inputs.push_back({{"location", input.location}, {"component", input.component}, {"name", input.name}});
  return {{"name", row.name},
          {"status", row.status},
          {"message", row.message},
          {"input", to_json(row.input)},
          {"baseline", to_json(row.baseline)},
          {"output", to_json(row.output)},
          {"check", to_json(row.verdict)},
          {"proof", row.proof.empty() ? Json() : Json(row.proof)},
          {"hash", row.output ? Json(row.hash) : Json()},
          {"unused_bindings", std::move(bindings)},
          {"unused_inputs", std::move(inputs)}};
}

Json to_json(const ReportPipeline& pipeline) {
  constexpr std::array kFates = {"kept", "unused", "constant", "repeated"};
  Json varyings = Json::array();
  for (const VaryingChange& change : pipeline.varyings) {
    const bool has_place = change.fate == VaryingFate::kept || change.fate == VaryingFate::repeated;
    varyings.push_back({{"writer", pipeline.stages[change.writer]},
                        {"reader", pipeline.stages[change.reader]},
                        {"name", change.name},
                        {"location", change.location},
                        {"component", change.component},
                        {"component_count", change.component_count},
                        {"fate", kFates[static_cast<size_t>(change.fate)]},
                        {"new_location", has_place ? Json(change.new_location) : Json()},
                        {"new_component", has_place ? Json(change.new_component) : Json()}});
  }
  return {{"name", pipeline.name}, {"stages", pipeline.stages}, {"varyings", std::move(varyings)}};
}

// In the order of their first names.
std::vector<std::vector<std::string>> group_equal_outputs(std::span<const ReportRow> rows) {
  std::map<std::string_view, size_t> group_of;
  std::vector<std::vector<std::string>> groups;
  for (const ReportRow& row : rows) {
    if (!row.output) continue;
    const size_t group = group_of.emplace(row.hash, groups.size()).first->second;
    groups.resize(group_of.size());
    groups[group].push_back(row.name);
  }
  std::erase_if(groups, [](const std::vector<std::string>& names) { return names.size() == 1; });
  return groups;
}

std::string dump(const Report& whole, int indent) {
  const std::span<const ReportRow> rows = whole.rows;
  Json shaders = Json::array(), pipelines = Json::array();
  for (const ReportRow& row : rows) shaders.push_back(to_json(row));
  for (const ReportPipeline& pipeline : whole.pipelines) pipelines.push_back(to_json(pipeline));
  const Json report = {{"version", 1},
                       {"baseline", whole.baseline},
                       {"totals",
                        {{"cost", totals(rows, &Size::cost)},
                         {"instructions", totals(rows, &Size::instructions)},
                         {"bytes", totals(rows, &Size::bytes)}}},
                       {"shaders", std::move(shaders)},
                       {"equal_outputs", group_equal_outputs(rows)},
                       {"pipelines", std::move(pipelines)}};
  // A file's name need not be UTF-8.
  return report.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Size measure_module(std::string_view bytes, bool with_cost) {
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
  if (with_cost) size.cost = modelled_cost(words);
  return size;
}

ReportRow make_short_row(std::string_view input, const Result& result) {
  return {.status = result.status == Status::unchanged ? "unchanged" : "optimized",
          .input = Size{input.size()},
          .output = Size{to_bytes(result.words).size()}};
}

ReportRow make_row(std::string_view input, const Result& result, bool with_costs) {
  ReportRow row = make_short_row(input, result);
  row.input = measure_module(input, with_costs);
  row.output = measure_module(to_bytes(result.words), with_costs);
  row.hash = sha256(to_bytes(result.words));
  try {
    row.unused = find_unused_variables(to_words(input), result.words);
  } catch (const Unsupported&) {
    row.unused = {};  // It was only copied, so it uses all that it did.
  }
  return row;
}

std::string report_as_json(const Report& report) { return dump(report, 2) + "\n"; }

std::string report_as_page(const Report& report) {
  return format("{}{}<div id=\"data\" hidden>{}</div>\n<script>{}</script>\n",
                page_head("satura report", kReportStyle), kReportBody, escape(dump(report, -1)),
                kReportScript);
}

}  // namespace satura::tool
