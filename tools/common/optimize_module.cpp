#include "common/optimize_module.h"

#include <chrono>
#include <cstdio>
#include <optional>

#include "common/module_file.h"
#include "common/system.h"
#include "spirv/reader.h"
#include "support/error.h"
#include "text/printer.h"

namespace satura::tool {
namespace {

// The validator is a program of its own because linking it would add a millisecond to every run.
std::optional<std::string> validator_complaint(std::span<const uint32_t> words, const OptimizerFlags& flags,
                                               bool is_legal) {
  // A module does not say which layouts its device allows, so all pass.
  std::vector<const char*> command = {"spirv-val", "--scalar-block-layout", "--workgroup-scalar-block-layout",
                                      "-"};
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

}  // namespace

Result optimize_module(std::span<const uint32_t> words, const OptimizerFlags& flags) {
  const auto start = std::chrono::steady_clock::now();
  Result result = optimize(words, flags.options);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  std::string text;
  if (flags.prints_code && result.ok()) text = describe_code(words, result.words);
  if (flags.prints_stats) {
    for (const auto& [rule, count] : result.rule_counts) text += format("{:8} {}\n", count, rule);
  }
  if (flags.prints_time)
    text += format("{} words became {} in {:.3f} ms\n", words.size(), result.words.size(), time.count());
  std::fwrite(text.data(), 1, text.size(), stderr);
  if (flags.validates) validate(words, result, flags);
  return result;
}

}  // namespace satura::tool
