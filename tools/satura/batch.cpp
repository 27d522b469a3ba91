#include "satura/batch.h"

#include <algorithm>
#include <chrono>

#include "common/module_file.h"
#include "common/paths.h"
#include "satura/batch_jobs.h"
#include "satura/outputs.h"
#include "satura/proof_verdict.h"
#include "support/error.h"

namespace satura::tool {
namespace {

namespace fs = std::filesystem;

std::string summary(const BatchOutcome& outcome, bool proves, double seconds) {
  const std::vector<ReportRow>& rows = outcome.report.rows;
  uint64_t before = 0, after = 0;
  for (const ReportRow& row : rows) {
    before += row.input.value_or(Size()).bytes;
    after += row.output.value_or(Size()).bytes;
  }
  const auto count = [&](std::string_view status) {
    return std::ranges::count(rows, status, &ReportRow::status);
  };
  const std::string proved =
      proves ? format("; {} proved", std::ranges::count(rows, kProved, &ReportRow::proof)) : "";
  return format("{} optimized, {} unchanged, {} failed{}; {} bytes became {} in {:.2f} s{}{}\n",
                count("optimized"), count("unchanged"), count("failed"), proved, before, after, seconds,
                outcome.duplicates == 0 ? "" : format("; {} repeated another input", outcome.duplicates),
                outcome.up_to_date == 0 ? "" : format("; {} needed no writing", outcome.up_to_date));
}

}  // namespace

int run(const BatchCommand& command) {
  const auto start = std::chrono::steady_clock::now();
  std::string place;
  try {
    // A mistake in the options is reported once, not for every module.
    if (const Result trial = optimize({}, command.flags.options); trial.status == Status::invalid_options)
      throw std::runtime_error(trial.message);

    if (command.proves) expect_prover();
    for (const std::string& file : command.reports) {
      if (!file.ends_with(".html") && !file.ends_with(".json"))
        fail<std::runtime_error>("{}: the name of a report ends in .html or .json", file);
    }
    place = text_of(command.baseline);
    if (!place.empty() && !fs::is_directory(command.baseline)) fail<std::runtime_error>("it is not a folder");

    place.clear();
    const BatchPlan plan = plan_batch(command);
    for (const std::string& warning : plan.warnings) report("warning", warning);
    place = text_of(command.input);
    if (plan.modules.empty() && plan.pipelines.empty())
      fail<std::runtime_error>("the folder holds no .spv file");
    place.clear();
    if (!plan.marker.empty()) write_if_changed({{text_of(plan.marker), ""}});

    BatchOutcome outcome = run_jobs(command, plan);
    for (const auto& [severity, text] : outcome.messages) report(severity, text);
    outcome.report.baseline = command.baseline.empty() ? "their inputs" : text_of(command.baseline);
    for (const std::string& file : command.reports) {
      place = file;
      write_file(file,
                 file.ends_with(".json") ? report_as_json(outcome.report) : report_as_page(outcome.report));
    }
    place = output_name("-");
    write_file("-", summary(outcome, command.proves,
                            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()));
    return std::ranges::count(outcome.report.rows, "failed", &ReportRow::status) == 0 ? 0 : 1;
  } catch (const std::exception& error) {
    return report_failure(place, error);
  }
}

}  // namespace satura::tool
