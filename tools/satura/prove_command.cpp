#include "satura/prove_command.h"

#include <array>
#include <cstdio>
#include <string>

#include "common/module_file.h"
#include "common/system.h"
#include "prove/prove.h"
#include "rules/rule_set.h"
#include "support/format.h"
#include "support/printable.h"

namespace satura::tool {

#ifdef SATURA_HAS_PROVER
namespace {

// In the order of Verdict.
constexpr std::array<std::string_view, 4> kVerdictNames = {"exact", "over the reals", "unknown", "refuted"};

std::string describe(const Proof& proof, bool with_time) {
  std::string text = format("{}: {}", proof.name, kVerdictNames[static_cast<size_t>(proof.verdict)]);
  if (with_time) text += format(" ({:.2f} s)", proof.seconds);
  for (const char c : proof.detail.empty() ? "" : "\n" + proof.detail)
    text += c == '\n' ? "\n  " : std::string(1, c);
  return text + "\n";
}

// A terminal gets one line that changes, and a log a line for each tenth.
void show_progress(const Proof& proof, size_t done, size_t total) {
  constexpr size_t kSteps = 10;
  std::string text;
  if (is_error_terminal()) {
    text = done == total ? "\r\x1b[K" : format("\r\x1b[K{} of {} rules: {}", done, total, proof.name);
  } else if (total > kSteps && done * kSteps / total != (done - 1) * kSteps / total) {
    text = format("{} of {} rules\n", done, total);
  }
  std::fputs(text.c_str(), stderr);
}

}  // namespace

int run(const ProveCommand& command) {
  std::string place;
  try {
    const std::vector<RuleFile> files = read_rule_files(command.rule_paths, place);
    place.clear();
    RuleSet rules;
    bool has_empty_file = false;
    for (const RuleFile& file : files) {
      const size_t before = rules.tables().rules.size();
      for (const std::string& skipped : rules.load(file.name, file.text)) report("warning", skipped);
      if (rules.tables().rules.size() > before) continue;
      report("error",
             format("{}: nothing was proved: it has no rule that can be loaded", printable(file.name)));
      has_empty_file = true;
    }
    std::string text;
    std::array<size_t, kVerdictNames.size()> counts{};
    for (const Proof& proof :
         prove_rules(files.empty() ? builtin_rules() : rules.tables(), {command.seconds, show_progress})) {
      ++counts[static_cast<size_t>(proof.verdict)];
      if (command.is_verbose || proof.verdict >= Verdict::unknown || !proof.detail.empty())
        text += describe(proof, command.is_verbose);
    }
    const auto [exact, real, unknown, refuted] = counts;
    place = output_name("-");
    write_file("-", text + format("{} exact, {} over the reals, {} refuted, {} unknown\n", exact, real,
                                  refuted, unknown));
    return refuted + unknown == 0 && !has_empty_file ? 0 : 1;
  } catch (const std::exception& error) {
    return report_failure(place, error);
  }
}
#else
int run(const ProveCommand& /*command*/) {
  report("error", "this satura was built without Z3; build it with -DSATURA_BUILD_PROVER=ON");
  return 1;
}
#endif

}  // namespace satura::tool
