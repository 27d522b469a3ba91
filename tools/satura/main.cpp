#include <exception>
#include <string>

#include "api/rule_options.h"
#include "api/transform.h"
#include "common/module_file.h"
#include "common/system.h"
#include "passes/dead_code.h"
#include "satura/batch.h"
#include "satura/commands.h"
#include "satura/prove_command.h"
#include "text/parser.h"
#include "text/printer.h"

namespace satura::tool {
namespace {

// A binary module whose magic number is damaged should not be answered as bad IR text.
bool is_text(std::string_view bytes) {
  const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  return is_utf16 || (!is_spirv(bytes) && !bytes.empty() && bytes.find('\0') == std::string_view::npos);
}

int run(const PrintCommand& command) {
  std::string place;
  try {
    const Options& options = command.flags.options;
    ChosenRules rules(options);
    place = input_name(command.input);
    const std::string bytes = read_file(command.input);
    SpecConstants constants = chosen_constants(options);
    Module module =
        is_text(bytes) ? parse_module(bytes, place) : read_as_asked(to_words(bytes), options, constants);
    PipelineOptions pipeline = pipeline_options(options, rules.rulebook());
    pipeline.verify_each_pass = true;
    run_pipeline(module, pipeline);
    if (pipeline.level != Level::none) remove_dead_code(module);
    for (const std::string& warning : rules.warnings()) report("warning", warning);
    const std::string text = print_module(module);
    place = output_name("-");
    write_file("-", text);
    return 0;
  } catch (const InvalidText& error) {
    report("error", error.what());
    return 1;
  } catch (const std::exception& error) {
    return report_failure(place, error);
  }
}

}  // namespace
}  // namespace satura::tool

int main(int argc, char** argv) {
  using namespace satura::tool;
  prepare_process();
  const auto parsed = parse_command(command_line(argc, argv));
  if (const auto* command = std::get_if<BatchCommand>(&parsed)) return run(*command);
  if (const auto* command = std::get_if<PrintCommand>(&parsed)) return run(*command);
  if (const auto* command = std::get_if<ProveCommand>(&parsed)) return run(*command);
  return std::get_if<Exit>(&parsed)->status;
}
