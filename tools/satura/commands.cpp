#include "satura/commands.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdio>
#include <vector>

#include "common/module_file.h"
#include "support/error.h"
#include "support/invalid_options.h"

namespace satura::tool {
namespace {

constexpr const char* kHelp =
    R"(Looks into SPIR-V modules, optimizes folders and proves rules. For one module, use satura-opt.

Usage: satura print [FLAGS] [INPUT]
       satura explain [--html FILE] [FLAGS] [INPUT]
       satura check [--effort N] [--seed N] ORIGINAL CHANGED
       satura batch DIR -o OUT [-j N] [--report FILE] [--baseline DIR] [FLAGS]
       satura prove [-v] [--timeout SECONDS] [FILE...]

  print        Show a module as IR text: as it is read, or after the passes of a level.
  INPUT        A binary module or IR text. None or - is standard input.
  explain      List each expression that changes, the rules that did it, and what stood in the way.
  --html FILE  Write that as a page, with both versions and pictures of the e-graph.
  check        Run two modules on the same inputs, or the .spv files of two folders in pairs. The exit
               status is 0 if no difference is found, 1 if one is, 2 for a bad file, and 3 if satura
               cannot tell, as when it reaches too little of the code.
  --effort N   Try N times as many inputs, for N times as long.
  --seed N     Start with other inputs.
  batch        Optimize every .spv file under DIR into the same place under OUT.
  FLAGS        Those of satura-opt. If none asks for any work, explain and batch take -O.
  -j N         Use N threads. The default is one for each core.
  --report F   Write each shader's change to F, an .html or .json file. May be repeated.
  --baseline D Report against the modules under D, not against the inputs.
  prove        Check the rules of these files with a solver; of none, the built-in ones.
  -v           List every rule, with the time that it took.
  --timeout S  Give up on one question to the solver after S seconds. The default is 60.
  --version    Print the version, and that of the SPIR-V grammar.
  -h, --help   Print this help.
)";

// The optimizer's flags are taken out of the arguments before CLI11 sees the rest.
OptimizerFlags take_flags(std::vector<std::string>& arguments) {
  const std::string name = arguments.empty() ? "" : arguments.front();
  if (name != "print" && name != "explain" && name != "batch") return {};
  OptimizerFlags flags = take_optimizer_flags(arguments, name == "print" ? Level::none : Level::saturate);
  for (const auto& [flag, is_given] : {std::pair("--validate", flags.validates),
                                       {"--check", flags.checks},
                                       {"--stats", flags.prints_stats},
                                       {"--print-all", flags.prints_code},
                                       {"--time-report", flags.prints_time}}) {
    if (is_given && name != "batch")
      fail<InvalidOptions>("{} is for satura-opt and satura batch, not for satura {}", flag, name);
  }
  arguments = flags.others;
  return flags;
}

Command parse(CLI::App& app, std::vector<std::string> arguments) {
  const OptimizerFlags flags = take_flags(arguments);
  app.set_version_flag("--version", [] { return "satura " + version(); });
  app.require_subcommand(1);

  // As from `-o "$OUT"` with OUT unset. It would name the current folder, or count as not given.
  const auto is_named = [](const std::string& path) { return path.empty() ? "the path is empty" : ""; };

  PrintCommand text{.flags = flags};
  app.add_subcommand("print")->add_option("INPUT", text.input);

  ExplainCommand explanation{.flags = flags};
  CLI::App& explain = *app.add_subcommand("explain");
  explain.add_option("INPUT", explanation.input);
  explain.add_option("--html", explanation.page)->check(is_named);

  CheckCommand pair;
  CLI::App& check = *app.add_subcommand("check");
  check.add_option("ORIGINAL", pair.original)->required();
  check.add_option("CHANGED", pair.changed)->required();
  check.add_option("--effort", pair.effort)->check(CLI::Range(1U, 1000000U));
  check.add_option("--seed", pair.seed);

  BatchCommand tree{.flags = flags};
  std::string input, output, baseline;
  CLI::App& batch = *app.add_subcommand("batch");
  batch.add_option("DIR", input)->required()->check(is_named);
  batch.add_option("-o", output)->required()->check(is_named);
  batch.add_option("-j", tree.threads)->check(CLI::Range(1U, 1024U));
  CLI::Option* reports = batch.add_option("--report", tree.reports)->allow_extra_args(false);
  batch.add_option("--baseline", baseline)->needs(reports)->check(is_named);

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
    if (error.get_exit_code() != 0 && !unknown.empty())
      fail_unknown_argument(unknown.front(),
                            {"--timeout", "--html", "--effort", "--seed", "--report", "--baseline"});
    throw;
  }
  if (check.parsed()) return pair;
  if (explain.parsed()) return explanation;
  if (prove.parsed()) return proof;
  tree.input = input;
  tree.output = output;
  tree.baseline = baseline;
  if (batch.parsed()) return tree;
  return text;
}

}  // namespace

Command parse_command(std::vector<std::string> arguments) {
  const Exit failure{!arguments.empty() && arguments.front() == "check" ? CheckCommand::kTrouble : 1};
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
    return failure;
  } catch (const std::exception& error) {
    report_failure("", error);
    return failure;
  }
}

}  // namespace satura::tool
