#include "satura/batch.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "common/inputs.h"
#include "common/load.h"
#include "common/module_file.h"
#include "common/optimize_module.h"
#include "common/system.h"
#include "satura/batch_plan.h"
#include "satura/report.h"
#include "support/error.h"
#include "support/printable.h"

namespace satura::tool {
namespace {

namespace fs = std::filesystem;

struct Job {
  fs::path path;  // From the input folder.
  uintmax_t bytes_before = 0, bytes_after = 0;
  Status status = Status::invalid_input;
  std::string error;
  std::vector<std::string> warnings;
  ReportRow row;
};

void measure_baseline(const BatchCommand& command, Job& job) {
  const std::string path = (command.baseline / job.path).string();
  try {
    job.row.baseline = command.baseline.empty() ? job.row.input : measure_module(read_file(path));
  } catch (const std::exception& error) {
    job.row.message = job.warnings.emplace_back("not compared: " + describe_failure(path, error));
  }
}

void write_with_folders(const fs::path& file, std::string_view bytes) {
  std::error_code error;
  fs::create_directories(file.parent_path(), error);
  if (error) fail<std::runtime_error>("cannot create its folder: {}", error.message());
  write_file(file.string(), bytes);
}

void run_job(const BatchCommand& command, Job& job) {
  std::string place = (command.input / job.path).string();
  try {
    const std::string bytes = read_file(place), name = printable(place);
    if (is_ir_text(bytes)) refuse_to_replace((command.output / job.path).string(), {&place, 1});
    const Result result = optimize_module(bytes, place, command.flags);
    if (!result.ok()) throw std::runtime_error(result.message);
    for (const std::string& warning : result.warnings)
      job.warnings.push_back(format("{}: {}", name, warning));
    if (result.status == Status::unchanged)
      job.row.message = job.warnings.emplace_back(format("{}: left unchanged: {}", name, result.message));
    if (!command.reports.empty()) {
      job.row.input = measure_module(bytes);
      measure_baseline(command, job);
    }

    const fs::path target = command.output / job.path;
    place = target.string();
    write_with_folders(target, to_bytes(result.words));
    job.status = result.status;
    job.bytes_after = to_bytes(result.words).size();
    if (!command.reports.empty()) job.row.output = measure_module(to_bytes(result.words));
  } catch (const std::exception& error) {
    job.error = describe_failure(place, error);
  }
}

class ProgressBar {
 public:
  explicit ProgressBar(size_t total) : total_(total) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (is_shown_) std::fputs("\r\033[K", stderr);
  }

  void advance() {
    constexpr size_t kWidth = 40;
    if (!is_shown_) return;
    const std::lock_guard lock(mutex_);
    const size_t filled = kWidth * ++done_ / total_;
    std::fputs(format("\r[{:#<{}}{:<{}}] {} of {}", "", filled, "", kWidth - filled, done_, total_).c_str(),
               stderr);
  }

 private:
  const bool is_shown_ = is_error_terminal();
  size_t total_, done_ = 0;
  std::mutex mutex_;
};

void run_jobs(const BatchCommand& command, std::vector<Job>& jobs) {
  // The largest go first, so that no core is left with one at the end.
  std::vector<Job*> queue;
  for (Job& job : jobs) {
    if (job.error.empty()) queue.push_back(&job);
  }
  std::ranges::stable_sort(queue, std::greater(), &Job::bytes_before);

  ProgressBar progress(queue.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < queue.size(); i = next++) {
      run_job(command, *queue[i]);
      progress.advance();
    }
  };
  const size_t threads = std::min<size_t>(
      command.threads != 0 ? command.threads : std::thread::hardware_concurrency(), queue.size());
  std::vector<std::future<void>> others;
  while (others.size() + 1 < threads) others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}

std::string make_report(const BatchCommand& command, const std::vector<Job>& jobs, const fs::path& file) {
  std::vector<ReportRow> rows;
  for (const Job& job : jobs) {
    ReportRow& row = rows.emplace_back(job.row);
    row.name = job.path.generic_string();
    row.status = !job.error.empty() ? "failed" : job.status == Status::unchanged ? "unchanged" : "optimized";
    if (!job.error.empty()) row.message = job.error;
  }
  const std::string baseline = command.baseline.empty() ? "their inputs" : command.baseline.string();
  return file.extension() == ".json" ? report_as_json(rows, baseline) : report_as_page(rows, baseline);
}

std::string summary(const std::vector<Job>& jobs, double seconds) {
  uintmax_t before = 0, after = 0;
  for (const Job& job : jobs) {
    before += job.error.empty() ? job.bytes_before : 0;
    after += job.bytes_after;
  }
  const auto count = [&](Status status) { return std::ranges::count(jobs, status, &Job::status); };
  return format("{} optimized, {} unchanged, {} failed; {} bytes became {} in {:.2f} s\n",
                count(Status::optimized), count(Status::unchanged), count(Status::invalid_input), before,
                after, seconds);
}

}  // namespace

int run(const BatchCommand& command) {
  const auto start = std::chrono::steady_clock::now();
  std::string place;
  try {
    // A mistake in the options is reported once, not for every module.
    if (const Result trial = optimize({}, command.flags.options); trial.status == Status::invalid_options)
      throw std::runtime_error(trial.message);

    for (const std::string& file : command.reports) {
      if (!file.ends_with(".html") && !file.ends_with(".json"))
        fail<std::runtime_error>("{}: the name of a report ends in .html or .json", file);
    }
    place = command.baseline.string();
    if (!place.empty() && !fs::is_directory(command.baseline)) fail<std::runtime_error>("it is not a folder");

    place.clear();
    const BatchPlan plan = plan_batch(command);
    for (const std::string& warning : plan.warnings) report("warning", warning);
    place = command.input.string();
    if (plan.modules.empty()) fail<std::runtime_error>("the folder holds no .spv file");
    place = plan.marker.string();
    if (!place.empty()) write_with_folders(plan.marker, "");

    std::vector<Job> jobs;
    jobs.reserve(plan.modules.size());
    for (const PlannedModule& module : plan.modules)
      jobs.push_back({.path = module.path, .bytes_before = module.bytes, .error = module.error});
    run_jobs(command, jobs);
    for (const Job& job : jobs) {
      for (const std::string& warning : job.warnings) report("warning", warning);
      if (!job.error.empty()) report("error", job.error);
    }
    for (const std::string& file : command.reports) {
      place = file;
      write_file(file, make_report(command, jobs, file));
    }
    place = output_name("-");
    write_file(
        "-", summary(jobs, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()));
    return std::ranges::all_of(jobs, &std::string::empty, &Job::error) ? 0 : 1;
  } catch (const std::exception& error) {
    return report_failure(place, error);
  }
}

}  // namespace satura::tool
