#include "satura/check_command.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <future>
#include <set>
#include <thread>

#include "common/load.h"
#include "common/module_file.h"
#include "common/paths.h"
#include "common/system.h"
#include "common/verdict.h"
#include "satura/folder_entries.h"
#include "satura/link_files.h"
#include "satura/proof_verdict.h"
#include "support/error.h"
#include "support/printable.h"

namespace satura::tool {
namespace {

namespace fs = std::filesystem;

struct Outcome {
  int status = CheckCommand::kTrouble;
  std::string text;  // A verdict, or an error.
};

Outcome check_files(const std::string& original_path, const std::string& changed_path,
                    const CheckCommand& command) {
  std::string place;
  bool are_both_spirv = true;
  const auto load = [&](const std::string& path) {
    place = input_name(path);
    const std::string bytes = read_file(path);
    are_both_spirv &= is_spirv(bytes);
    return load_module(bytes, place, {.level = Level::none});
  };
  try {
    const Module original = load(original_path), changed = load(changed_path);
    place.clear();
    const Verdict verdict = (command.proves ? prove_modules : check_modules)(
        original, changed,
        {.effort = command.effort, .seed = command.seed, .are_both_spirv = are_both_spirv});
    return {.status = verdict.kind, .text = verdict.text};
  } catch (const Unsupported& error) {
    return {.status = Verdict::cannot_tell,
            .text = format("{}: {}: {}", command.proves ? "no proof" : "cannot tell", place, error.what())};
  } catch (const std::exception& error) {
    return {.text = describe_failure(place, error)};
  }
}

// The last path is a folder with the changed stages, or else the second half of the paths are those.
Outcome check_pipeline_files(const CheckCommand& command) {
  std::vector<std::string> paths = command.paths, bytes;
  if (std::error_code ignored; fs::is_directory(path_of(paths.back()), ignored)) {
    paths.pop_back();
    for (size_t i = 0; i + 1 < command.paths.size(); ++i)
      paths.push_back(text_of(path_of(command.paths.back()) / path_of(paths[i]).filename()));
  }
  if (paths.size() % 2 != 0)
    return {.text = "two pipelines need as many stages each, or a folder for the second"};
  std::string place;
  try {
    for (const std::string& path : paths) bytes.push_back(read_file(place = path));
    place.clear();
    const auto load = [&](size_t first) {
      return load_stages(std::span(paths).subspan(first, paths.size() / 2), std::span(bytes).subspan(first),
                         {.level = Level::none});
    };
    const std::vector<Module> original = load(0), changed = load(paths.size() / 2);
    const Verdict verdict = check_pipelines(original, changed,
                                            {.effort = command.effort,
                                             .seed = command.seed,
                                             .are_both_spirv = std::ranges::all_of(bytes, is_spirv)});
    return {.status = verdict.kind, .text = verdict.text};
  } catch (const Unsupported& error) {
    return {.status = Verdict::cannot_tell, .text = format("cannot tell: {}", error.what())};
  } catch (const std::exception& error) {
    return {.text = describe_failure(place, error)};
  }
}

void show(const Outcome& outcome, const std::string& heading) {
  if (outcome.status == CheckCommand::kTrouble) return report("error", outcome.text);
  write_file("-", printable(heading) + printable_lines(outcome.text) + "\n");
}

// The other folder may lie inside this one, as the output of `satura batch` may.
std::set<fs::path> modules_under(const fs::path& folder, const fs::path& other,
                                 std::set<std::string>& warnings) {
  std::set<fs::path> paths;
  std::set<fs::path> entered = {fs::canonical(folder)};
  const auto leave_out = [&](const fs::path& path, std::string_view reason) {
    warnings.insert(format("{}: left out: {}", printable(text_of(path)), reason));
  };
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink);
       entry != fs::recursive_directory_iterator(); ++entry) {
    if (entry->is_directory()) {
      const bool is_other = fs::equivalent(*entry, other);
      if (!is_other && entered.insert(fs::canonical(*entry)).second) continue;
      entry.disable_recursion_pending();
      if (!is_other) leave_out(*entry, "it is checked under another name");
    } else if (has_module_name(*entry) && is_special_file(*entry)) {
      leave_out(*entry, "it is not a regular file");
    } else if (has_module_name(*entry)) {
      paths.insert(entry->path().lexically_relative(folder));
    } else if (starts_as_module(*entry)) {
      leave_out(*entry, "it is a module, but its name does not end in .spv");
    }
  }
  return paths;
}

int check_folders(const CheckCommand& command) {
  const fs::path original = path_of(command.paths[0]), changed = path_of(command.paths[1]);
  std::set<std::string> warnings;
  const std::set<fs::path> own = modules_under(original, changed, warnings);
  const std::set<fs::path> others = modules_under(changed, original, warnings);
  for (const std::string& warning : warnings) report("warning", warning);
  if (own.empty()) fail<std::runtime_error>("{}: there is no .spv file in it", command.paths[0]);
  const std::vector<fs::path> paths(own.begin(), own.end());

  std::vector<std::promise<Outcome>> promises(paths.size());
  std::vector<std::future<Outcome>> outcomes;
  outcomes.reserve(paths.size());
  for (std::promise<Outcome>& promise : promises) outcomes.push_back(promise.get_future());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < paths.size(); i = next++) {
      promises[i].set_value(
          others.contains(paths[i])
              ? check_files(text_of(original / paths[i]), text_of(changed / paths[i]), command)
              : Outcome{.status = Verdict::different,
                        .text = "different: it is missing from " + command.paths[1]});
    }
  };
  std::vector<std::future<void>> workers(
      std::clamp<size_t>(std::thread::hardware_concurrency(), 1, paths.size()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);

  std::array<size_t, 4> counts{};  // By status.
  for (size_t i = 0; i < paths.size(); ++i) {
    Outcome outcome = outcomes[i].get();
    ++counts[outcome.status];
    // The last line is the same for all that pass.
    if (outcome.status == Verdict::no_difference && !command.proves)
      outcome.text.erase(outcome.text.rfind('\n'));
    show(outcome, portable_text_of(paths[i]) + ": ");
  }
  for (const fs::path& path : others) {
    if (!own.contains(path))
      report("warning", format("{} has no original, and is not checked", text_of(changed / path)));
  }
  write_file("-", format("{} module{}: {} {}, {} different, {} without a {}, {} unreadable\n", paths.size(),
                         paths.size() == 1 ? "" : "s", counts[Verdict::no_difference],
                         command.proves ? kProved : "with no difference found", counts[Verdict::different],
                         counts[Verdict::cannot_tell], command.proves ? "proof" : "verdict",
                         counts[CheckCommand::kTrouble]));
  for (const int status : {int{Verdict::different}, CheckCommand::kTrouble, int{Verdict::cannot_tell}}) {
    if (counts[status] != 0) return status;
  }
  return Verdict::no_difference;
}

}  // namespace

int run(const CheckCommand& command) {
  try {
    if (command.proves) expect_prover();
    if (command.paths.size() > 2) {
      if (command.proves) fail<std::runtime_error>("--prove takes two modules or two folders, not pipelines");
      const Outcome outcome = check_pipeline_files(command);
      show(outcome, "");
      return outcome.status;
    }
    std::error_code ignored;
    const bool is_folder = fs::is_directory(path_of(command.paths[0]), ignored);
    if (is_folder != fs::is_directory(path_of(command.paths[1]), ignored)) {
      fail<std::runtime_error>("{} is a folder, but {} is not",
                               is_folder ? command.paths[0] : command.paths[1],
                               is_folder ? command.paths[1] : command.paths[0]);
    }
    if (is_folder) return check_folders(command);
    const Outcome outcome = check_files(command.paths[0], command.paths[1], command);
    show(outcome, "");
    return outcome.status;
  } catch (const std::exception& error) {
    report_failure("", error);
    return CheckCommand::kTrouble;
  }
}

}  // namespace satura::tool
