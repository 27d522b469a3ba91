#include <cstdio>
#include <exception>
#include <optional>
#include <string>

#include "common/inputs.h"
#include "common/load.h"
#include "common/module_file.h"
#include "common/optimize_module.h"
#include "common/system.h"
#include "support/error.h"
#include "support/float_environment.h"
#include "support/invalid_options.h"
#include "support/printable.h"

namespace satura::tool {
namespace {

constexpr const char* kHelp = R"(Usage: satura-opt [FLAGS] [INPUT] -o OUTPUT
Optimizes a SPIR-V module. It takes the flags of spirv-opt: see man satura-opt.
With no flag, it copies.

  INPUT                A binary module, or IR text. None or - is standard input.
  -o OUTPUT            Replaced whole or not at all. - is standard output.
)";

// The least that optimizing takes, for each byte of the input.
constexpr size_t kHeapPerByte = 16;

// The arguments are read by hand because setting up a parser takes as long as a small shader does.
struct Command {
  std::optional<std::string> input, output, answer;
};

Command parse_own_arguments(Arguments rest) {
  Command command;
  for (bool has_flags = true; !rest.empty();) {
    const std::string& argument = rest.front();
    const bool is_flag = has_flags && argument.starts_with('-') && argument != "-";
    if (is_flag && flag_name(argument) == "-o") {
      if (command.output) fail<InvalidOptions>("-o is given twice: there is one output");
      command.output = take_value(rest, Takes::value);
      if (command.output == "") fail<InvalidOptions>("-o: the path is empty");
      continue;
    }
    rest = rest.subspan(1);
    if (!is_flag && command.input)
      fail<InvalidOptions>("unexpected argument {}: there is one input", argument);
    if (!is_flag) {
      command.input = argument;
    } else if (argument == "--") {
      has_flags = false;
    } else if (argument == "-h" || argument == "--help") {
      return {.answer = format("{}{}{}  --version, --help\n", kHelp, kOptimizerHelp, kInspectionHelp)};
    } else if (argument == "--version") {
      return {.answer = format("satura-opt {}\n", version())};
    } else {
      fail_unknown_argument(argument, {"-o"});
    }
  }
  if (!command.output) fail<InvalidOptions>("-o is required (see satura-opt --help)");
  return command;
}

int run(int count, char** arguments) {
  std::string place;
  try {
    const OptimizerFlags flags = take_optimizer_flags(command_line(count, arguments), Level::copy);
    const Command command = parse_own_arguments(flags.others);
    if (command.answer) return std::fputs(command.answer->c_str(), stdout) < 0 ? 1 : 0;

    const std::string input = command.input.value_or("-");
    const std::string output = command.output.value_or("-");
    place = input_name(input);
    const std::string bytes = read_file(input);
    // A module may be optimized in place, but text would be lost.
    place = output_name(output);
    refuse_to_replace(output, flags.files);
    if (is_ir_text(bytes)) refuse_to_replace(output, {&input, 1});
    place = input_name(input);
    expect_to_allocate(kHeapPerByte * bytes.size());
    const Result result = optimize_module(bytes, place, flags);
    if (result.status == Status::invalid_options) {
      report("error", result.message);
      return 1;
    }
    for (const std::string& warning : result.warnings) report("warning", warning);
    if (!result.ok()) throw std::runtime_error(result.message);
    if (result.status == Status::unchanged) {
      report("warning", format("{}: left unchanged: {}", printable(place), result.message));
    }
    place = output_name(output);
    write_file(output, to_bytes(result.words));
    return 0;
  } catch (const std::exception& error) {
    return report_failure(place, error);
  }
}

}  // namespace
}  // namespace satura::tool

int main(int argc, char** argv) {
  satura::tool::prepare_process();
  const satura::DefaultFloatEnvironment environment;
  return satura::tool::run(argc, argv);
}
