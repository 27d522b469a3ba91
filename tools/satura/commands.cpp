#include "satura/commands.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdio>
#include <vector>

#include "common/module_file.h"
#include "common/paths.h"
#include "satura/help.h"
#include "support/error.h"
#include "support/invalid_options.h"

namespace satura::tool {
namespace {

// The optimizer's flags are taken out of the arguments before CLI11 sees the rest.
OptimizerFlags take_flags(std::vector<std::string>& arguments) {
  const std::string name = arguments.empty() ? "" : arguments.front();
  if (name != "print" && name != "explain" && name != "batch" && name != "link") return {};
  OptimizerFlags flags = take_optimizer_flags(arguments, name == "print" ? Level::none : Level::saturate);
  for (const auto& [flag, is_given] : {std::pair("--validate", flags.validates),
                                       {"--check", flags.checks},
                                       {"--stats", flags.prints_stats},
                                       {"--print-all", flags.prints_code},
                                       {"--time-report", flags.prints_time}}) {
    if (is_given && name != "batch" && name != "link")
      fail<InvalidOptions>("{} is for satura-opt and satura batch or link, not for satura {}", flag, name);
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
  std::string original;
  check.add_option("ORIGINAL", original)->required();
  check.add_option("CHANGED", pair.paths)->required();
  check.add_option("--effort", pair.effort)->check(CLI::Range(1U, 1000000U));
  check.add_option("--seed", pair.seed);
  check.add_flag_callback("--prove", [&pair] { pair.proves = true; });

  BatchCommand tree{.flags = flags};
  std::string input, output, baseline;
  CLI::App& batch = *app.add_subcommand("batch");
  batch.add_option("DIR", input)->required()->check(is_named);
  batch.add_option("-o", output)->required()->check(is_named);
  batch.add_option("-j", tree.threads)->check(CLI::Range(1U, 1024U));
  CLI::Option* reports = batch.add_option("--report", tree.reports)->allow_extra_args(false);
  batch.add_option("--baseline", baseline)->needs(reports)->check(is_named);
  batch.add_option("--pipelines", tree.pipelines)->check(is_named);
  batch.add_flag_callback("--prove", [&tree] { tree.proves = true; });

  LinkCommand pipeline{.flags = flags};
  CLI::App& link = *app.add_subcommand("link");
  link.add_option("STAGE", pipeline.stages)->required()->check(is_named);
  link.add_option("-o", output)->required()->check(is_named);
  link.add_option("--report", pipeline.report)->check(is_named);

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
      fail_unknown_argument(unknown.front(), {"--timeout", "--html", "--effort", "--seed", "--report",
                                              "--baseline", "--pipelines", "--prove"});
    throw;
  }
  pair.paths.insert(pair.paths.begin(), original);
  if (check.parsed()) return pair;
  pipeline.output = path_of(output);
  if (link.parsed()) return pipeline;
  if (explain.parsed()) return explanation;
  if (prove.parsed()) return proof;
  tree.input = path_of(input);
  tree.output = path_of(output);
  tree.baseline = path_of(baseline);
  if (batch.parsed()) return tree;
  return text;
}

}  // namespace

Command parse_command(std::vector<std::string> arguments) {
  const std::string name = arguments.empty() ? "" : arguments.front();
  const Exit failure{name == "check" ? CheckCommand::kTrouble : 1};
  CLI::App app("", "satura");
  try {
    return parse(app, std::move(arguments));
  } catch (const CLI::CallForVersion& request) {
    std::puts(request.what());
    return Exit{0};
  } catch (const CLI::CallForHelp&) {
    std::fputs(help_for(name).c_str(), stdout);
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
