#include "satura/batch_plan.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/inputs.h"
#include "common/module_file.h"
#include "common/paths.h"
#include "satura/folder_entries.h"
#include "satura/outputs.h"
#include "support/error.h"
#include "support/printable.h"

namespace satura::tool {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMarkerName = ".satura-output";

std::string about(const fs::path& path, std::string_view text) {
  return format("{}: {}", printable(text_of(path)), text);
}

class Planner {
 public:
  explicit Planner(const BatchCommand& command) : command_(command) {}

  BatchPlan run() {
    std::error_code ignored;
    is_in_place_ = fs::equivalent(command_.input, command_.output, ignored);
    for (std::vector<fs::path> folders = {{}}; !folders.empty();) {
      const fs::path folder = std::move(folders.back());
      folders.pop_back();
      list(folder, folders);
    }
    std::ranges::sort(plan_.modules, {}, &PlannedModule::path);
    if (!command_.pipelines.empty() && is_in_place_)
      throw std::runtime_error(about(command_.output, "pipelines cannot be linked in place"));
    if (!command_.pipelines.empty()) read_pipelines();
    if (!is_in_place_) set_aside_earlier_outputs();
    protect_inputs();
    protect_from_pipelines();
    std::ranges::sort(plan_.warnings);
    return std::move(plan_);
  }

 private:
  void leave_out(const fs::path& path, std::string_view reason) {
    plan_.warnings.push_back(about(command_.input / path, format("left out: {}", reason)));
  }

  void list(const fs::path& folder, std::vector<fs::path>& folders) {
    std::error_code error;
    for (fs::directory_iterator entry(command_.input / folder, error);
         !error && entry != fs::directory_iterator(); entry.increment(error)) {
      std::error_code ignored;
      const fs::path path = folder / entry->path().filename();
      if (entry->is_directory(ignored) && entry->is_symlink(ignored)) {
        leave_out(path, "links to folders are not followed");
      } else if (entry->is_directory(ignored)) {
        folders.push_back(path);
      } else if (has_module_name(path)) {
        plan_.modules.push_back({.path = path, .bytes = entry->file_size(ignored)});
      } else if (starts_as_module(*entry)) {
        leave_out(path, "it is a module, but its name does not end in .spv");
      }
    }
    if (!error) return;
    const std::string cause = "cannot read the folder: " + error.message();
    if (folder.empty()) throw std::runtime_error(about(command_.input, cause));
    plan_.modules.push_back({.path = folder, .error = about(command_.input / folder, cause)});
  }

  // With `batch shaders -o shaders/out`, what is in `out` may be an earlier run's outputs, or sources. Only
  // the marker can tell.
  void set_aside_earlier_outputs() {
    const fs::path inner = resolved(command_.output).lexically_relative(resolved(command_.input));
    if (inner.empty() || *inner.begin() == "..") return;
    plan_.marker = command_.output / kMarkerName;

    std::vector<fs::path> outputs;
    std::erase_if(plan_.modules, [&](const PlannedModule& module) {
      const fs::path rest = module.path.lexically_relative(inner);
      return *rest.begin() != ".." && (outputs.push_back(rest), true);
    });
    if (!outputs.empty() && !fs::exists(plan_.marker)) {
      throw std::runtime_error(
          about(command_.output,
                format("it lies inside the input folder, and holds modules that may be inputs; if they "
                       "are earlier outputs, delete them or create {} there",
                       kMarkerName)));
    }
    for (const fs::path& output : outputs) {
      if (!std::ranges::binary_search(plan_.modules, output, {}, &PlannedModule::path) &&
          !linked_outputs_.contains(output))
        leave_out(inner / output, "it lies in the output folder");
    }
  }

  void read_pipelines() {
    std::string text;
    try {
      text = read_file(command_.pipelines);
    } catch (const std::exception& error) {
      throw std::runtime_error(describe_failure(command_.pipelines, error));
    }
    plan_.pipelines = parse_pipeline_list(input_name(command_.pipelines), text);
    for (const ListedPipeline& pipeline : plan_.pipelines) {
      for (const ListedStage& stage : pipeline.stages) {
        if (std::error_code ignored; !fs::is_regular_file(command_.input / stage.input, ignored))
          fail<std::runtime_error>("{}: {}", stage.place,
                                   about(command_.input / stage.input, "there is no such file"));
        linked_.insert(stage.input);
        linked_outputs_.insert(stage.output);
      }
    }
  }

  // A linked stage works only with its own pipeline, so it never takes the place of an input.
  void protect_from_pipelines() {
    for (const ListedPipeline& pipeline : plan_.pipelines) {
      for (const ListedStage& stage : pipeline.stages) {
        const fs::path target = command_.output / stage.output;
        const std::string conflict =
            is_special_file(target) ? about(target, "it is not a regular file") : claim(target);
        if (!conflict.empty()) fail<std::runtime_error>("{}: {}", stage.place, conflict);
      }
    }
  }

  void protect_inputs() {
    std::vector<std::string> names = command_.flags.files;
    if (!command_.pipelines.empty()) names.push_back(command_.pipelines);
    for (const fs::path& path : linked_) names.push_back(text_of(command_.input / path));
    std::erase_if(plan_.modules, [&](const PlannedModule& module) { return linked_.contains(module.path); });
    for (const ListedPipeline& pipeline :
         command_.baseline.empty() ? std::span<ListedPipeline>() : plan_.pipelines) {
      for (const ListedStage& stage : pipeline.stages)
        names.push_back(text_of(command_.baseline / stage.output));
    }
    for (const PlannedModule& module : plan_.modules) {
      names.push_back(text_of(command_.input / module.path));
      if (!command_.baseline.empty()) names.push_back(text_of(command_.baseline / module.path));
    }
    for (const std::string& name : names) inputs_.emplace(resolved(path_of(name)), name);

    for (const std::string& report : command_.reports) {
      try {
        refuse_to_replace(report, names);
      } catch (const std::exception& error) {
        throw std::runtime_error(describe_failure(report, error));
      }
    }
    std::erase_if(plan_.modules, [&](const PlannedModule& module) { return is_duplicate(module); });
    for (PlannedModule& module : plan_.modules) {
      if (module.error.empty()) module.error = find_conflict(module.path);
    }
  }

  // In place, a link and its target would be written at once.
  bool is_duplicate(const PlannedModule& module) {
    if (!is_in_place_) return false;
    const auto [first, is_new] = sources_.emplace(resolved(command_.input / module.path), module.path);
    if (!is_new) leave_out(module.path, "it is the same file as " + printable(text_of(first->second)));
    return !is_new;
  }

  std::string find_conflict(const fs::path& path) {
    const fs::path source = command_.input / path, target = command_.output / path;
    for (const fs::path& file :
         {source, target, command_.baseline.empty() ? source : command_.baseline / path}) {
      if (is_special_file(file)) return about(file, "it is not a regular file");
    }
    return is_in_place_ ? "" : claim(target);
  }

  // Returns what stands in the way of writing it.
  std::string claim(const fs::path& target) {
    const fs::path real = resolved(target);
    if (const auto input = inputs_.find(real); input != inputs_.end())
      return about(target, "it would replace an input: " + printable(input->second));
    const auto [first, is_new] = targets_.emplace(real, target);
    return is_new ? ""
                  : about(target, "it is the same file as the output " + printable(text_of(first->second)));
  }

  const BatchCommand& command_;
  BatchPlan plan_;
  bool is_in_place_ = false;
  std::set<fs::path> linked_, linked_outputs_;
  // From resolved paths to the names that the user knows.
  std::map<fs::path, std::string> inputs_;
  std::map<fs::path, fs::path> sources_, targets_;
};

}  // namespace

BatchPlan plan_batch(const BatchCommand& command) { return Planner(command).run(); }

}  // namespace satura::tool
