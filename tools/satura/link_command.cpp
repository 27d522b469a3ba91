#include "satura/link_command.h"

#include <map>

#include "common/inputs.h"
#include "common/module_file.h"
#include "common/paths.h"
#include "common/system.h"
#include "satura/link_files.h"
#include "satura/outputs.h"
#include "support/error.h"
#include "support/printable.h"

namespace satura::tool {
namespace {

namespace fs = std::filesystem;

// "1.xy"
std::string describe_place(uint32_t location, uint32_t component, uint32_t count) {
  return format("{}.{}", location, std::string_view("xyzw").substr(component, count));
}

std::string describe(const VaryingChange& change) {
  const std::string old_place = describe_place(change.location, change.component, change.component_count);
  const std::string place = describe_place(change.new_location, change.new_component, change.component_count);
  const std::string fate = change.fate == VaryingFate::unused     ? "removed: never read"
                           : change.fate == VaryingFate::constant ? "removed: constant"
                           : change.fate == VaryingFate::repeated ? "removed: the same as " + place
                           : place == old_place                   ? "stays"
                                                                  : "moved to " + place;
  return format("  output {:7} {:16} {}\n", old_place, printable(change.name), fate);
}

std::string describe(std::span<const ReportRow> rows, std::span<const VaryingChange> changes) {
  std::string text;
  for (size_t stage = 0; stage < rows.size(); ++stage) {
    const ReportRow& row = rows[stage];
    text += format("{}: {} instructions became {}\n", printable(row.name),
                   row.input.value_or(Size()).instructions, row.output.value_or(Size()).instructions);
    for (const UnusedVariables::Input& input : row.unused.inputs)
      text += format("  input {:<8} {:16} no longer used\n", input.location, printable(input.name));
    for (const UnusedVariables::Binding& binding : row.unused.bindings)
      text += format("  binding {:6} {:16} no longer used\n", format("{}.{}", binding.set, binding.binding),
                     printable(binding.name));
    for (const VaryingChange& change : changes) text += change.writer == stage ? describe(change) : "";
  }
  return text;
}

// A stage may belong to other pipelines too, so none is linked in place.
std::vector<std::string> choose_targets(const LinkCommand& command) {
  std::vector<std::string> targets, inputs = command.stages;
  inputs.insert(inputs.end(), command.flags.files.begin(), command.flags.files.end());
  for (const std::string& stage : command.stages) {
    if (stage == "-")
      fail<std::runtime_error>("a stage cannot come from standard input, since its output takes its name");
    targets.push_back(text_of(command.output / path_of(stage).filename()));
  }
  if (!command.report.empty()) targets.push_back(command.report);
  std::map<fs::path, size_t> seen;
  for (size_t i = 0; i < targets.size(); ++i) {
    try {
      refuse_to_replace(targets[i], inputs);
      if (!seen.emplace(resolved(path_of(targets[i])), i).second)
        fail<std::runtime_error>("two outputs would have this name");
    } catch (const std::exception& error) {
      throw std::runtime_error(describe_failure(targets[i], error));
    }
  }
  return targets;
}

}  // namespace

int run(const LinkCommand& command) {
  try {
    if (!command.report.empty() && !command.report.ends_with(".json"))
      fail<std::runtime_error>("{}: the name of this report ends in .json", command.report);
    const std::vector<std::string> targets = choose_targets(command);
    std::optional<Verdict::Kind> verdict;
    const LinkedFiles linked = link_files(command.stages, command.flags, &verdict);
    for (const std::string& warning : linked.warnings) report("warning", warning);

    Report summary{.baseline = "their inputs", .pipelines = {{.varyings = linked.result.varyings}}};
    std::vector<FileContents> files;
    for (size_t i = 0; i < command.stages.size(); ++i) {
      ReportRow& row = summary.rows.emplace_back(linked.row(i, !command.report.empty()));
      row.verdict = verdict;
      row.name = summary.pipelines[0].stages.emplace_back(text_of(path_of(targets[i]).filename()));
      row.baseline = row.input;
      files.push_back({targets[i], to_bytes(linked.result.stages[i].words)});
    }
    const std::string json = command.report.empty() ? "" : report_as_json(summary);
    if (!command.report.empty()) files.push_back({command.report, json});
    write_with_folders(files);
    write_file("-", describe(summary.rows, linked.result.varyings));
    return 0;
  } catch (const std::exception& error) {
    return report_failure("", error);
  }
}

}  // namespace satura::tool
