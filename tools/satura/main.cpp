#include <exception>
#include <string>

#include "api/pipeline.h"
#include "common/arguments.h"
#include "common/module_file.h"
#include "common/system.h"
#include "spirv/reader.h"
#include "text/printer.h"

namespace satura::tool {
namespace {

int run(const PrintCommand& command) {
  std::string place = input_name(command.input);
  try {
    Module module = read_spirv(to_words(read_file(command.input)));
    if (command.level != Level::none)
      run_pipeline(module, {.level = command.level, .verify_each_pass = true});
    const std::string text = print_module(module);
    place = output_name("-");
    write_file("-", text);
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
  const auto parsed = parse_satura_arguments(argc, argv);
  if (const auto* command = std::get_if<PrintCommand>(&parsed)) return run(*command);
  return std::get_if<Exit>(&parsed)->status;
}
