#include <array>
#include <cstdio>
#include <exception>
#include <optional>
#include <string>

#include "common/arguments.h"
#include "common/module_file.h"
#include "common/system.h"
#include "satura/optimizer.h"
#include "support/error.h"

namespace satura::tool {
namespace {

// The validator is a program of its own because linking it would add a millisecond to every run.
std::optional<std::string> validator_complaint(std::string_view module) {
  // A module does not say which layouts its device allows, so all pass.
  constexpr std::array kCommand = {"spirv-val", "--scalar-block-layout", "--workgroup-scalar-block-layout",
                                   "-"};
  const ProgramResult result = run_program(kCommand, module);
  if (result.succeeded) return std::nullopt;
  std::string_view text = result.output;
  if (constexpr std::string_view kPrefix = "error: "; text.starts_with(kPrefix))
    text.remove_prefix(kPrefix.size());
  return std::string(text.substr(0, text.find_last_not_of('\n') + 1));
}

Result optimize_file(const OptimizeCommand& command) {
  const std::vector<uint32_t> words = to_words(read_file(command.input));
  Result result = optimize(words, command.options);
  const bool is_refused = result.status == Status::invalid_input || result.status == Status::invalid_options;
  if (!command.validate || is_refused) return result;

  if (const auto complaint = validator_complaint(to_bytes(words))) fail("spirv-val: {}", *complaint);
  if (result.status != Status::optimized) return result;
  if (const auto complaint = validator_complaint(to_bytes(result.words))) {
    fail<InternalError>("spirv-val refuses the output: {}", *complaint);
  }
  return result;
}

void print_stats(const Result& result) {
  std::string text;
  for (const auto& [rule, count] : result.rule_counts) text += format("{:8} {}\n", count, rule);
  std::fputs(text.c_str(), stderr);
}

int run(OptimizeCommand command) {
  std::string place;
  try {
    command.options.rules = read_rule_files(command.rule_paths, place);
    place = input_name(command.input);
    const Result result = optimize_file(command);
    if (result.status == Status::invalid_options) {
      report("error", result.message);
      return 1;
    }
    for (const std::string& warning : result.warnings) report("warning", warning);
    if (command.prints_stats) print_stats(result);
    if (!result.ok()) throw std::runtime_error(result.message);
    if (result.status == Status::unchanged) {
      report("warning", format("{}: left unchanged: {}", place, result.message));
    }
    place = output_name(command.output);
    write_file(command.output, to_bytes(result.words));
    return 0;
  } catch (const std::exception& error) {
    return report_failure(place, error);
  }
}

}  // namespace
}  // namespace satura::tool

int main(int argc, char** argv) {
  using namespace satura::tool;
  prepare_process();
  const auto parsed = parse_satura_opt_arguments(argc, argv);
  if (const auto* command = std::get_if<OptimizeCommand>(&parsed)) return run(*command);
  return std::get_if<Exit>(&parsed)->status;
}
