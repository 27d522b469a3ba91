#include "satura/inspect.h"

#include <exception>
#include <string>

#include "api/rule_options.h"
#include "api/transform.h"
#include "common/inputs.h"
#include "common/load.h"
#include "common/module_file.h"
#include "common/system.h"
#include "explain/recorder.h"
#include "support/error.h"
#include "support/invalid_options.h"
#include "support/printable.h"
#include "text/printer.h"

namespace satura::tool {
namespace {

// `work` keeps the place up to date for the message, should it fail.
template <class Work>
int reporting_failure(int failure_status, Work work) {
  std::string place;
  try {
    return work(place);
  } catch (const std::exception& error) {
    report_failure(place, error);
  }
  return failure_status;
}

// Only the reader of SPIR-V gives constants their values.
Module load_to_optimize(const std::string& path, const Options& options, std::string& place) {
  place = input_name(path);
  const std::string bytes = read_file(path);
  const bool sets_constants =
      !options.specialize.empty() || !options.default_values.empty() || options.freeze_spec_constants;
  if (sets_constants && is_ir_text(bytes))
    fail<InvalidOptions>(
        "cannot set or freeze the specialization constants of IR text; run satura-opt first");
  return load_module(bytes, place, options);
}

void write(const std::string& path, std::string_view text, std::string& place) {
  place = output_name(path);
  write_file(path, printable_lines(text));
}

void optimize_in_place(Module& module, const Options& options, ChosenRules& rules, Recorder* recorder) {
  PipelineOptions pipeline = pipeline_options(options, rules.rulebook());
  pipeline.verify_each_pass = true;
  rules.rulebook().witness = recorder;
  if (recorder != nullptr) pipeline.on_search = [recorder](const Search& search) { recorder->note(search); };
  run_pipeline(module, pipeline);
  for (const std::string& warning : rules.warnings()) report("warning", warning);
}

}  // namespace

int run(const PrintCommand& command) {
  return reporting_failure(1, [&](std::string& place) {
    ChosenRules rules(command.flags.options);
    Module module = load_to_optimize(command.input, command.flags.options, place);
    optimize_in_place(module, command.flags.options, rules, nullptr);
    write("-", print_module(module), place);
    return 0;
  });
}

int run(const ExplainCommand& command) {
  return reporting_failure(1, [&](std::string& place) {
    ChosenRules rules(command.flags.options);
    place = command.page;
    refuse_to_replace(command.page, {&command.input, 1});
    refuse_to_replace(command.page, command.flags.files);
    Module module = load_to_optimize(command.input, command.flags.options, place);
    std::string before = command.page.empty() ? "" : print_module(module);
    Recorder recorder;
    optimize_in_place(module, command.flags.options, rules, &recorder);
    Explanation explanation = recorder.explain(module);
    if (command.page.empty()) {
      write("-", to_text(explanation), place);
      return 0;
    }
    explanation.before = std::move(before);
    explanation.after = print_module(module);
    write(command.page, to_html(explanation, input_name(command.input)), place);
    return 0;
  });
}

}  // namespace satura::tool
