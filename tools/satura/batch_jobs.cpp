#include "satura/batch_jobs.h"

#include <cstdio>
#include <map>
#include <mutex>

#include "api/conversions.h"
#include "common/inputs.h"
#include "common/load.h"
#include "common/module_file.h"
#include "common/optimize_module.h"
#include "common/paths.h"
#include "satura/link_files.h"
#include "satura/outputs.h"
#include "satura/parallel.h"
#include "satura/proof_verdict.h"
#include "satura/sha256.h"
#include "support/error.h"
#include "support/printable.h"

namespace satura::tool {
namespace {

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

struct Output {
  ReportRow row;
  std::vector<std::string> warnings;
  std::string error;
};

struct Job {
  uintmax_t bytes = 0;
  std::vector<size_t> outputs;
  std::optional<size_t> pipeline;
};

class Runner {
 public:
  Runner(const BatchCommand& command, const BatchPlan& plan) : command_(command), plan_(plan) {}

  BatchOutcome run() {
    std::vector<Job> jobs = group_modules();
    add_pipelines(jobs);
    // The largest go first, so that no core is left with one at the end.
    std::ranges::stable_sort(jobs, std::greater(), &Job::bytes);
    ProgressBar progress(jobs.size());
    for_each_in_parallel(jobs.size(), command_.threads, [&](size_t i) {
      if (const std::optional<size_t> pipeline = jobs[i].pipeline) {
        run_pipeline(*pipeline, jobs[i].outputs);
      } else {
        run_modules(jobs[i].outputs);
      }
      progress.advance();
    });
    outcome_.up_to_date = up_to_date_;
    outcome_.duplicates = duplicates_;
    for (Output& output : outputs_) {
      for (std::string& warning : output.warnings)
        outcome_.messages.emplace_back("warning", std::move(warning));
      if (!output.error.empty()) outcome_.messages.emplace_back("error", output.error);
      outcome_.report.rows.push_back(std::move(output.row));
    }
    return std::move(outcome_);
  }

 private:
  std::string source_of(size_t module) const { return text_of(command_.input / plan_.modules[module].path); }

  void refuse(Output& output, const std::string& error) {
    output.row = {.name = output.row.name, .message = error};
    output.error = error;
  }

  // Only files of one size are read ahead. One that cannot be read gets a job of its own, which says why.
  std::vector<Job> group_modules() {
    std::map<uintmax_t, size_t> sizes;
    for (const PlannedModule& module : plan_.modules) ++sizes[module.bytes];
    std::vector<std::string> hashes(plan_.modules.size());
    for_each_in_parallel(hashes.size(), command_.threads, [&](size_t i) {
      try {
        if (plan_.modules[i].error.empty() && sizes.at(plan_.modules[i].bytes) > 1)
          hashes[i] = sha256(read_file(source_of(i)));
      } catch (const std::runtime_error&) {
        hashes[i].clear();
      }
    });
    std::vector<Job> jobs;
    std::map<std::string, size_t> job_of;
    for (size_t i = 0; i < hashes.size(); ++i) {
      const PlannedModule& module = plan_.modules[i];
      Output& output = outputs_.emplace_back(Output{{.name = portable_text_of(module.path)}});
      if (!module.error.empty()) {
        refuse(output, module.error);
        continue;
      }
      const size_t job =
          hashes[i].empty() ? jobs.size() : job_of.emplace(hashes[i], jobs.size()).first->second;
      if (job == jobs.size()) jobs.push_back({.bytes = module.bytes});
      jobs[job].outputs.push_back(i);
    }
    return jobs;
  }

  void add_pipelines(std::vector<Job>& jobs) {
    for (const ListedPipeline& pipeline : plan_.pipelines) {
      Job& job = jobs.emplace_back(Job{.bytes = UINTMAX_MAX, .pipeline = outcome_.report.pipelines.size()});
      ReportPipeline& reported =
          outcome_.report.pipelines.emplace_back(ReportPipeline{.name = pipeline.name});
      for (const ListedStage& stage : pipeline.stages) {
        job.outputs.push_back(outputs_.size());
        outputs_.push_back({{.name = reported.stages.emplace_back(portable_text_of(stage.output))}});
      }
    }
  }

  void fill_row(Output& output, ReportRow row) const {
    row.name = output.row.name;
    row.baseline = row.input;
    if (!command_.baseline.empty()) {
      const std::string path = text_of(command_.baseline / path_of(row.name));
      try {
        row.baseline = measure_module(read_file(path), !command_.reports.empty());
      } catch (const std::exception& error) {
        row.baseline.reset();
        row.message = output.warnings.emplace_back("not compared: " + describe_failure(path, error));
      }
    }
    output.row = std::move(row);
  }

  // The first is optimized for all. An error names its file, so after one the next starts afresh.
  void run_modules(std::span<const size_t> modules) {
    std::string bytes;
    std::optional<Result> result;
    std::optional<Verdict::Kind> verdict;
    std::string proof;
    ReportRow row;
    for (const size_t i : modules) {
      Output& output = outputs_[i];
      std::string place = source_of(i);
      const std::string name = printable(place), target = text_of(command_.output / plan_.modules[i].path);
      try {
        if (!result) bytes = read_file(place);
        if (is_ir_text(bytes)) refuse_to_replace(target, {&place, 1});
        duplicates_ += result ? 1 : 0;
        if (!result) {
          Result first = optimize_module(bytes, place, command_.flags, &verdict);
          if (!first.ok()) throw std::runtime_error(first.message);
          if (command_.proves) prove(bytes, place, first, proof, verdict);
          row = command_.reports.empty() ? make_short_row(bytes, first) : make_row(bytes, first);
          result = std::move(first);
        }
        for (const std::string& warning : result->warnings)
          output.warnings.push_back(format("{}: {}", name, warning));
        if (result->status == Status::unchanged)
          row.message = output.warnings.emplace_back(format("{}: left unchanged: {}", name, result->message));
        fill_row(output, row);
        place.clear();
        up_to_date_ += 1 - write_if_changed({{target, to_bytes(result->words)}});
      } catch (const std::exception& error) {
        refuse(output, describe_failure(place, error));
      }
      output.row.verdict = verdict;
      if (command_.proves)
        output.row.proof = verdict == Verdict::different ? "the output is different"
                           : output.error.empty()        ? proof
                                                         : "there is no output";
    }
  }

  // Throws if the test of an output without a proof finds a difference.
  void prove(std::string_view bytes, const std::string& place, Result& result, std::string& proof,
             std::optional<Verdict::Kind>& verdict) const {
    const Options& options = command_.flags.options;
    proof = prove_result(bytes, result, options);
    if (proof == kProved || result.status != Status::optimized) return;
    if (!verdict && !changes_meaning(options)) {
      const Verdict test = check_result(bytes, place, options, result);
      verdict = test.kind;
      if (test.kind == Verdict::different) fail<std::runtime_error>("--prove: the output is {}", test.text);
    }
    result.warnings.push_back(format(
        "no proof: {}{}", proof, verdict == Verdict::no_difference ? "; the test found no difference" : ""));
  }

  void run_pipeline(size_t number, std::span<const size_t> outputs) {
    const ListedPipeline& pipeline = plan_.pipelines[number];
    OptimizerFlags flags = command_.flags;
    flags.options.specialize.insert(flags.options.specialize.end(), pipeline.specialize.begin(),
                                    pipeline.specialize.end());
    std::vector<std::string> sources;
    sources.reserve(pipeline.stages.size());
    for (const ListedStage& stage : pipeline.stages) sources.push_back(text_of(command_.input / stage.input));
    std::optional<Verdict::Kind> verdict;
    try {
      const LinkedFiles linked = link_files(sources, flags, &verdict);
      std::vector<FileContents> files;
      for (size_t i = 0; i < outputs.size(); ++i) {
        const Result& stage = linked.result.stages[i];
        fill_row(outputs_[outputs[i]],
                 command_.reports.empty() ? make_short_row(linked.inputs[i], stage) : linked.row(i, true));
        files.push_back({text_of(command_.output / pipeline.stages[i].output), to_bytes(stage.words)});
      }
      for (const std::string& warning : linked.warnings)
        outputs_[outputs[0]].warnings.push_back(format("{}: {}", pipeline.place, warning));
      up_to_date_ += outputs.size() - write_if_changed(std::move(files));
      outcome_.report.pipelines[number].varyings = linked.result.varyings;
    } catch (const std::exception& error) {
      for (const size_t i : outputs) {
        refuse(outputs_[i], describe_failure(pipeline.place, error));
        // Once is enough to print it.
        if (i != outputs[0]) outputs_[i].error.clear();
      }
    }
    for (const size_t i : outputs) {
      outputs_[i].row.verdict = verdict;
      if (command_.proves) outputs_[i].row.proof = "linked stages are not proved";
    }
  }

  const BatchCommand& command_;
  const BatchPlan& plan_;
  std::vector<Output> outputs_;
  std::atomic<size_t> duplicates_ = 0, up_to_date_ = 0;
  BatchOutcome outcome_;
};

}  // namespace

BatchOutcome run_jobs(const BatchCommand& command, const BatchPlan& plan) {
  return Runner(command, plan).run();
}

}  // namespace satura::tool
