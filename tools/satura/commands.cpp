#include "satura/commands.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdio>
#include <vector>

#include "common/module_file.h"
#include "support/format.h"

namespace satura::tool {
namespace {

constexpr const char* kHelp =
    R"(Looks into SPIR-V modules, optimizes folders and proves rules. For one module, use satura-opt.

Usage: satura print [FLAGS] [INPUT]
       satura batch DIR -o OUT [-j N] [FLAGS]
       satura prove [-v] [--timeout SECONDS] [FILE...]

  print        Show a module as IR text: as it is read, or after the passes of a level.
  INPUT        A binary module or IR text. None or - is standard input.
  batch        Optimize every .spv file under DIR into the same place under OUT.
  FLAGS        Those of satura-opt. If none asks for any work, batch takes -O.
  -j N         Use N threads. The default is one for each core.
  prove        Check the rules of these files with a solver; of none, the built-in ones.
  -v           List every rule, with the time that it took.
  --timeout S  Give up on one question to the solver after S seconds. The default is 60.
  --version    Print the version, and that of the SPIR-V grammar.
  -h, --help   Print this help.
)";

// The optimizer's flags are taken out of the arguments before CLI11 sees the rest.
OptimizerFlags take_flags(std::vector<std::string>& arguments) {
  const std::string name = arguments.empty() ? "" : arguments.front();
  if (name != "print" && name != "batch") return {};
  OptimizerFlags flags = take_optimizer_flags(arguments, name == "print" ? Level::none : Level::saturate);
  arguments = flags.others;
  return flags;
}

Command parse(CLI::App& app, std::vector<std::string> arguments) {
  const OptimizerFlags flags = take_flags(arguments);
  app.set_version_flag("--version", [] { return "satura " + version(); });
  app.require_subcommand(1);

  PrintCommand text{.flags = flags};
  app.add_subcommand("print")->add_option("INPUT", text.input);

  BatchCommand tree{.flags = flags};
  std::string input, output;
  CLI::App& batch = *app.add_subcommand("batch");
  batch.add_option("DIR", input)->required();
  batch.add_option("-o", output)->required();
  batch.add_option("-j", tree.threads)->check(CLI::Range(1U, 1024U));

  ProveCommand proof;
  CLI::App& prove = *app.add_subcommand("prove");
  prove.add_option("FILE", proof.rule_paths);
  prove.add_option("--timeout", proof.seconds)->check(CLI::Range(1U, 1000000U));
  prove.add_flag_callback("-v", [&proof] { proof.is_verbose = true; });

  // CLI11 takes them last first.
  std::ranges::reverse(arguments);
  try {
    app.parse(std::move(arguments));
  } catch (const CLI::ParseError& error) {
    // A misspelt flag or command explains a missing one, so it comes first.
    const std::vector<std::string> unknown = app.remaining(true);
    if (error.get_exit_code() != 0 && !unknown.empty()) fail_unknown_argument(unknown.front(), {"--timeout"});
    throw;
  }
  if (prove.parsed()) return proof;
  tree.input = input;
  tree.output = output;
  if (batch.parsed()) return tree;
  return text;
}

}  // namespace

Command parse_command(std::vector<std::string> arguments) {
  CLI::App app("", "satura");
  try {
    return parse(app, std::move(arguments));
  } catch (const CLI::CallForVersion& request) {
    std::puts(request.what());
    return Exit{0};
  } catch (const CLI::CallForHelp&) {
    std::fputs(kHelp, stdout);
    return Exit{0};
  } catch (const CLI::ParseError& error) {
    report("error", satura::format("{} (see satura --help)", error.what()));
    return Exit{1};
  } catch (const std::exception& error) {
    return Exit{report_failure("", error)};
  }
}

}  // namespace satura::tool
