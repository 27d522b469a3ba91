#include "common/arguments.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <optional>
#include <string_view>
#include <vector>

#include "common/module_file.h"
#include "support/format.h"

namespace satura::tool {
namespace {

constexpr const char* kOptimizerHelp = R"(Optimizes a SPIR-V module.

Usage: satura-opt [FLAGS] [INPUT] -o OUTPUT

  INPUT        A binary module. None or - is standard input.
  -o OUTPUT    Replaced whole or not at all; may be the input. - is standard output.
  -O           Simplify, then search for cheaper equal forms. The default.
  -O3          Search longer, for release builds.
  -Os          Search for the smallest module.
  -O1          Only simplify.
  -O0          Read the module and write it back.
  --exact      Make no rewrite that could change a float result.
  --invariant-position
               Make none in what feeds Position, as if it were declared invariant.
  --specialize ID=VALUE
               Turn a specialization constant into a plain one. May be repeated.
  --legalize-hlsl
               Make the output of an HLSL front end valid for Vulkan.
  --out-of-ssa Leave no OpPhi, for tools that turn SPIR-V into source code.
  --rules F    Add the rewrite rules of a file. A .py file is in NIR's notation.
  --option O   Turn on the rules that a target option guards, such as lower_idiv.
  --stats      Print how often each rule fired, to standard error.
  --validate   Also check the input and the output with spirv-val, from the PATH.
  --version    Print the version, and that of the SPIR-V grammar.
  -h, --help   Print this help.
)";

constexpr const char* kSaturaHelp =
    R"(Looks into SPIR-V modules, optimizes folders and proves rules. For one module, use satura-opt.

Usage: satura print [-O1 | -O | -Os | -O3] [--exact] [--rules FILE] [--option NAME] [INPUT]
       satura batch DIR -o OUT [-j N] [FLAGS]
       satura prove [-v] [--timeout SECONDS] [FILE...]

  print        Show a module as IR text: as it is read, or after the passes of a level.
  INPUT        A binary module or IR text. None or - is standard input.
  batch        Optimize every .spv file under DIR into the same place under OUT, with the flags of satura-opt.
  -j N         Use N threads. The default is one for each core.
  prove        Check the rules of these files with a solver; of none, the built-in ones.
  -v           List every rule, with the time that it took.
  --timeout S  Give up on one question to the solver after S seconds. The default is 60.
  --version    Print the version, and that of the SPIR-V grammar.
  -h, --help   Print this help.
)";

// CLI11 has no flag whose value can only be attached. So -O always takes a value, and a bare -O gets this
// one, which no command line can hold.
constexpr std::string_view kBareLevel("\0", 1);

using LevelName = std::pair<std::string_view, Level>;
constexpr std::array kLevels = {LevelName{"0", Level::none}, LevelName{"1", Level::simplify},
                                LevelName{kBareLevel, Level::saturate}, LevelName{"3", Level::thorough},
                                LevelName{"s", Level::size}};

void add_level(CLI::App& app, Level& level) {
  const auto choose = [&level](const CLI::results_t& suffixes) {
    for (const std::string& suffix : suffixes) {
      const auto* known = std::ranges::find(kLevels, suffix, &LevelName::first);
      if (known == kLevels.end()) {
        throw CLI::ValidationError(
            satura::format("unknown level -O{}: use -O0, -O1, -O, -Os or -O3", suffix));
      }
      level = known->second;
    }
    return true;
  };
  app.add_option("-O", choose, "")->take_all();
}

// Each use takes one value, so that INPUT may follow.
void add_rule_flags(CLI::App& app, std::vector<std::string>& paths, Options& options) {
  app.add_option("--rules", paths)->allow_extra_args(false);
  app.add_option("--option", options.target_options)->allow_extra_args(false);
  app.add_flag_callback("--out-of-ssa", [&options] { options.out_of_ssa = true; });
  app.add_flag_callback("--legalize-hlsl", [&options] { options.legalize_hlsl = true; });
  const auto raise_to = [&options](Exactness least) {
    return [&options, least] { options.exactness = std::max(options.exactness, least); };
  };
  app.add_flag_callback("--invariant-position", raise_to(Exactness::position));
  app.add_flag_callback("--exact", raise_to(Exactness::all));
}

void add_specialize(CLI::App& app, Options& options) {
  const auto choose = [&options](const CLI::results_t& pairs) {
    for (const std::string& pair : pairs) {
      ConstantValue& constant = options.specialize.emplace_back();
      const auto [end, error] = std::from_chars(pair.data(), pair.data() + pair.size(), constant.id);
      if (error != std::errc() || *end != '=')
        throw CLI::ValidationError(satura::format("--specialize takes ID=VALUE, not {:?}", pair));
      constant.value = end + 1;
    }
    return true;
  };
  app.add_option("--specialize", choose, "")->take_all();
}

std::optional<Exit> parse(CLI::App& app, const char* help, int count, const char* const* arguments) {
  app.set_version_flag("--version", [&app] { return app.get_name() + " " + version(); });
  // CLI11 takes them last first.
  std::vector<std::string> words;
  for (int i = count - 1; i > 0; --i) {
    if (words.emplace_back(arguments[i]) == "-O") words.back() += kBareLevel;
  }
  try {
    app.parse(std::move(words));
    return std::nullopt;
  } catch (const CLI::CallForVersion& request) {
    std::puts(request.what());
    return Exit{0};
  } catch (const CLI::CallForHelp&) {
    std::fputs(help, stdout);
    return Exit{0};
  } catch (const CLI::ParseError& error) {
    // A misspelt flag or command explains a missing one, so it comes first.
    const std::vector<std::string> unknown = app.remaining(true);
    const std::string cause = unknown.empty() ? error.what() : "unexpected argument " + unknown.front();
    report("error", satura::format("{} (see {} --help)", cause, app.get_name()));
    return Exit{1};
  }
}

}  // namespace

std::variant<Exit, OptimizeCommand> parse_satura_opt_arguments(int count, const char* const* arguments) {
  OptimizeCommand command;
  CLI::App app("", "satura-opt");
  app.add_option("INPUT", command.input);
  app.add_option("-o", command.output)->required();
  add_level(app, command.options.level);
  add_rule_flags(app, command.rule_paths, command.options);
  add_specialize(app, command.options);
  app.add_flag_callback("--stats", [&command] { command.prints_stats = true; });
  app.add_flag_callback("--validate", [&command] { command.validate = true; });
  if (const auto exit = parse(app, kOptimizerHelp, count, arguments)) return *exit;
  return command;
}

std::variant<Exit, PrintCommand, BatchCommand, ProveCommand> parse_satura_arguments(
    int count, const char* const* arguments) {
  PrintCommand command;
  CLI::App app("", "satura");
  app.require_subcommand(1);
  CLI::App& print = *app.add_subcommand("print");
  print.add_option("INPUT", command.input);
  add_level(print, command.options.level);
  add_rule_flags(print, command.rule_paths, command.options);

  BatchCommand tree;
  std::string input, output;
  CLI::App& batch = *app.add_subcommand("batch");
  batch.add_option("DIR", input)->required();
  batch.add_option("-o", output)->required();
  batch.add_option("-j", tree.threads)->check(CLI::Range(1U, 1024U));
  add_level(batch, tree.options.level);
  add_rule_flags(batch, tree.rule_paths, tree.options);
  add_specialize(batch, tree.options);

  ProveCommand proof;
  CLI::App& prove = *app.add_subcommand("prove");
  prove.add_option("FILE", proof.rule_paths);
  prove.add_option("--timeout", proof.seconds)->check(CLI::Range(1U, 1000000U));
  prove.add_flag_callback("-v", [&proof] { proof.is_verbose = true; });

  if (const auto exit = parse(app, kSaturaHelp, count, arguments)) return *exit;
  if (prove.parsed()) return proof;
  tree.input = input;
  tree.output = output;
  if (batch.parsed()) return tree;
  return command;
}

}  // namespace satura::tool
