#include "common/optimize_module.h"

#include <chrono>
#include <cstdio>
#include <optional>

#include "api/conversions.h"
#include "api/rule_options.h"
#include "api/transform.h"
#include "api/write.h"
#include "common/load.h"
#include "common/module_file.h"
#include "common/system.h"
#include "common/verdict.h"
#include "passes/preserve.h"
#include "spirv/reader.h"
#include "support/error.h"
#include "text/printer.h"

namespace satura::tool {
namespace {

// The validator is a program of its own because linking it would add a millisecond to every run.
std::optional<std::string> validator_complaint(std::span<const uint32_t> words, const OptimizerFlags& flags,
                                               bool is_legal) {
  std::vector<const char*> command = {"spirv-val", "-"};
  for (const std::string& flag : flags.validator_flags) command.push_back(flag.c_str());
  if (!is_legal) command.push_back("--before-hlsl-legalization");
  const std::string& target = flags.options.target_env;
  if (!target.empty()) command.insert(command.end(), {"--target-env", target.c_str()});

  const ProgramResult result = run_program(command, to_bytes(words));
  if (result.succeeded) return std::nullopt;
  std::string_view text = result.output;
  if (constexpr std::string_view kPrefix = "error: "; text.starts_with(kPrefix))
    text.remove_prefix(kPrefix.size());
  return std::string(text.substr(0, text.find_last_not_of("\r\n") + 1));
}

void validate(std::span<const uint32_t> words, const Result& result, const OptimizerFlags& flags) {
  if (result.status == Status::invalid_input || result.status == Status::invalid_options) return;
  if (const auto complaint = validator_complaint(words, flags, !flags.options.legalize_hlsl))
    fail("spirv-val: {}", *complaint);
  if (result.status != Status::optimized) return;
  if (const auto complaint = validator_complaint(result.words, flags, true))
    fail<InternalError>("spirv-val refuses the output: {}", *complaint);
}

std::string describe_code(std::span<const uint32_t> before, std::span<const uint32_t> after) {
  try {
    return format("// Before\n{}\n// After\n{}", print_module(read_spirv(before)),
                  print_module(read_spirv(after)));
  } catch (const Unsupported& error) {
    return format("warning: cannot print the module: {}\n", error.what());
  }
}

// The passes run on the text's own module, since SPIR-V cannot always say that a float has no freedoms.
Result optimize_text(Module module, const Options& options) {
  if (Result trial = optimize({}, options); trial.status == Status::invalid_options) return trial;
  ChosenRules rules(options);
  const PipelineOptions pipeline = pipeline_options(options, rules.rulebook());
  preserve(module, {options.preserve_bindings, options.preserve_interface, options.preserve_spec_constants});
  run_pipeline(module, pipeline);

  Options rest = without_conversions(options);
  rest.level = Level::copy;
  rest.inline_all = rest.unroll_marked = rest.out_of_ssa = false;
  rest.rules = {};
  rest.target_options = rest.disabled_rules = {};
  rest.rewrite_limit = std::nullopt;
  Result result =
      optimize(write_spirv(module, pipeline.level == Level::none ? Unused::keep : Unused::drop), rest);
  for (std::string& warning : rules.warnings()) result.warnings.push_back(std::move(warning));
  rules.report_counts(result);
  return result;
}

std::vector<uint32_t> as_words(Module module) { return write_spirv(module, Unused::keep); }

}  // namespace

Verdict check_result(std::string_view bytes, const std::string& place, const Options& options,
                     const Result& result) {
  try {
    return check_modules(load_module(bytes, place, options), read_spirv(result.words),
                         {.are_both_spirv = is_spirv(bytes)});
  } catch (const Unsupported& error) {
    return {.text = format("cannot tell: {}", error.what())};
  }
}

void inspect_result(std::span<const uint32_t> words, const Result& result, const OptimizerFlags& flags,
                    double milliseconds) {
  std::string text;
  if (flags.prints_code && result.ok()) text = describe_code(words, result.words);
  if (flags.prints_stats) {
    for (const auto& [rule, count] : result.rule_counts) text += format("{:8} {}\n", count, rule);
    if (result.saturated_functions + result.spent_functions > 0)
      text += format("functions: {} saturated, {} spent their budget\n", result.saturated_functions,
                     result.spent_functions);
  }
  if (flags.prints_time)
    text += format("{} words became {} in {:.3f} ms\n", words.size(), result.words.size(), milliseconds);
  std::fwrite(text.data(), 1, text.size(), stderr);
  if (flags.validates) validate(words, result, flags);
}

Result optimize_module(std::string_view bytes, const std::string& place, const OptimizerFlags& flags,
                       std::optional<Verdict::Kind>* verdict) {
  const bool is_text = is_ir_text(bytes);
  const std::vector<uint32_t> words =
      is_text ? as_words(load_module(bytes, place, flags.options)) : to_words(bytes);
  // The first look at the clock costs two page faults.
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = flags.prints_time ? Clock::now() : Clock::time_point();
  Result result = is_text ? optimize_text(load_module(bytes, place, flags.options), flags.options)
                          : optimize(words, flags.options);
  const std::chrono::duration<double, std::milli> time = (flags.prints_time ? Clock::now() : start) - start;

  inspect_result(words, result, flags, time.count());
  if (!flags.checks || result.status != Status::optimized) return result;
  const Verdict found = check_result(bytes, place, flags.options, result);
  if (verdict != nullptr) *verdict = found.kind;
  if (std::string warning = enforce(found); !warning.empty()) result.warnings.push_back(std::move(warning));
  return result;
}

}  // namespace satura::tool
