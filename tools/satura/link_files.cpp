#include "satura/link_files.h"

#include <chrono>

#include "common/load.h"
#include "common/module_file.h"
#include "common/optimize_module.h"
#include "common/system.h"
#include "ir/stages.h"
#include "support/error.h"
#include "support/printable.h"

namespace satura::tool {
namespace {

template <class Work>
auto at_place(const std::string& place, Work work) {
  try {
    return work();
  } catch (const Unsupported& error) {
    throw Unsupported(describe_failure(place, error));
  } catch (const std::exception& error) {
    throw std::runtime_error(describe_failure(place, error));
  }
}

Verdict check(std::span<const std::string> paths, const LinkedFiles& linked, const Options& options) {
  std::vector<std::string> outputs;
  outputs.reserve(linked.result.stages.size());
  for (const Result& stage : linked.result.stages) outputs.emplace_back(to_bytes(stage.words));
  try {
    return check_pipelines(load_stages(paths, linked.inputs, options),
                           load_stages(paths, outputs, {.level = Level::none}), {.are_both_spirv = true});
  } catch (const Unsupported& error) {
    return {.text = format("cannot tell: {}", error.what())};
  }
}

}  // namespace

ReportRow LinkedFiles::row(size_t stage, bool with_costs) const {
  ReportRow own = make_row(inputs[stage], result.stages[stage], with_costs);
  // The inputs of a later stage are varyings, which have moved.
  const bool follows_another = std::ranges::any_of(
      result.varyings, [&](const VaryingChange& change) { return change.reader == stage; });
  if (follows_another) own.unused.inputs.clear();
  return own;
}

LinkedFiles link_files(std::span<const std::string> paths, const OptimizerFlags& flags,
                       std::optional<Verdict::Kind>* verdict) {
  LinkedFiles linked;
  std::vector<std::vector<uint32_t>> words;
  std::vector<Stage> stages;
  for (const std::string& path : paths) {
    words.push_back(at_place(path, [&] { return to_words(linked.inputs.emplace_back(read_file(path))); }));
    stages.push_back({words.back(), printable(path)});
  }
  const auto start = std::chrono::steady_clock::now();
  linked.result = link(stages, flags.options);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  if (!linked.result.ok()) throw std::runtime_error(linked.result.message);

  if (linked.result.status == Status::unchanged)
    linked.warnings.push_back("each stage is optimized alone: " + linked.result.message);
  for (size_t i = 0; i < paths.size(); ++i) {
    const Result& stage = linked.result.stages[i];
    at_place(paths[i], [&] { inspect_result(words[i], stage, flags, time.count()); });
    for (const std::string& warning : stage.warnings)
      linked.warnings.push_back(format("{}: {}", stages[i].name, warning));
    if (stage.status == Status::unchanged)
      linked.warnings.push_back(format("{}: left unchanged: {}", stages[i].name, stage.message));
  }
  if (!flags.checks) return linked;
  const Verdict found = check(paths, linked, flags.options);
  *verdict = found.kind;
  if (std::string warning = enforce(found); !warning.empty()) linked.warnings.push_back(std::move(warning));
  return linked;
}

std::vector<Module> load_stages(std::span<const std::string> paths, std::span<const std::string> bytes,
                                const Options& options) {
  std::vector<Module> modules, in_order;
  for (size_t i = 0; i < paths.size(); ++i)
    modules.push_back(at_place(paths[i], [&] { return load_module(bytes[i], paths[i], options); }));
  for (const size_t i : order_stages(modules, paths)) in_order.push_back(std::move(modules[i]));
  return in_order;
}

}  // namespace satura::tool
