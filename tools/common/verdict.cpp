#include "common/verdict.h"

#include <algorithm>
#include <array>

#include "check/compare.h"
#include "check/damage.h"
#include "check/pipelines.h"
#include "support/error.h"

namespace satura::tool {
namespace {

constexpr uint32_t kRuns = 400, kGuidedRuns = 4000, kExtraRounds = 2;
constexpr uint32_t kRunsPerTarget = 128, kLeastAimedRuns = 2000;
constexpr uint64_t kMostSteps = 500'000, kStepBudget = 2'000'000;
// With less of either module reached, finding no difference says too little.
constexpr uint32_t kEnoughPercent = 80;

std::string describe_reach(const check::Reach& reach, std::string_view code) {
  return format("{}% of {} ({} of {} instructions)", reach.percent(), code, reach.reached,
                reach.instructions);
}

std::string describe_missed(const check::Comparison& found) {
  const auto describe = [](const check::Reach& reach, std::string_view module) {
    const uint32_t count = reach.instructions - reach.reached;
    return format("{} instruction{} of the {} ({})", count, count == 1 ? "" : "s", module, reach.missed);
  };
  std::string text;
  if (!found.original.missed.empty()) text = describe(found.original, "original");
  if (!found.changed.missed.empty())
    text += (text.empty() ? "" : " and ") + describe(found.changed, "changed module");
  return text.empty() ? text : "the runs missed " + text;
}

Verdict judge(const check::Comparison& found) {
  if (!found.difference.empty())
    return {.kind = Verdict::different, .text = "different: " + found.difference};
  if (found.runs == 0) return {.text = "cannot tell: there is no function to run"};
  if (!found.unsettled.empty()) return {.text = "cannot tell: " + found.unsettled.front()};

  const std::string missed = describe_missed(found);
  std::string notes = missed.empty() ? "" : "\n" + missed;
  if (found.conclusive_runs < found.runs) {
    notes += format("\n{} more could not be compared; in the last, {}", found.runs - found.conclusive_runs,
                    found.last_obstacle);
  }
  for (const auto& [reach, code] :
       {std::pair(&found.original, "the code"), {&found.changed, "the changed module"}}) {
    if (reach->percent() >= kEnoughPercent) continue;
    return {.text = format("cannot tell: {} runs reached only {}{}", found.conclusive_runs,
                           describe_reach(*reach, code), notes),
            .missed = missed};
  }
  return {.kind = Verdict::no_difference,
          .text = format("no difference found in {} runs, which reached {}{}\nThis is a test, not a proof.",
                         found.conclusive_runs, describe_reach(found.original, "the code"), notes),
          .missed = missed};
}

std::string find_damage(const Module& original, const Module& changed, const CheckOptions& options,
                        check::Placement placement) {
  const std::array modules = {&changed};
  const check::DamageReport report =
      check::search_for_damage(original, modules,
                               {.runs_per_target = kRunsPerTarget * options.effort,
                                .least_runs = kLeastAimedRuns * options.effort,
                                .step_budget = kStepBudget * options.effort,
                                .most_steps = kMostSteps * options.effort,
                                .seed = options.seed,
                                .aims_at_jumps = false,
                                .placement = placement})
          .front();
  const std::string& damage = report[check::Harm::damage].first;
  return damage.empty() ? report[check::Harm::lost_guard].first : damage;
}

}  // namespace

Verdict check_modules(const Module& original, const Module& changed, const CheckOptions& options) {
  const uint32_t effort = options.effort;
  const check::Placement placement =
      options.are_both_spirv ? check::Placement::as_written : check::Placement::floating;
  try {
    check::Comparison found = check::compare_modules(original, changed,
                                                     {.runs = kRuns * effort,
                                                      .guided_runs = kGuidedRuns * effort,
                                                      .first_seed = options.seed,
                                                      .most_steps = kMostSteps * effort,
                                                      .step_budget = kStepBudget * effort,
                                                      .extra_rounds = kExtraRounds,
                                                      .placement = placement,
                                                      .estimates_rounding = true});
    if (found.difference.empty()) found.difference = find_damage(original, changed, options, placement);
    return judge(found);
  } catch (const Unsupported& error) {
    return {.text = format("cannot tell: {}", error.what())};
  }
}

Verdict check_pipelines(std::span<const Module> original, std::span<const Module> changed,
                        const CheckOptions& options) {
  try {
    return judge(check::compare_pipelines(
        original, changed,
        {.runs = kRuns * options.effort,
         .first_seed = options.seed,
         .most_steps = kMostSteps * options.effort,
         .step_budget = kStepBudget * options.effort,
         .placement = options.are_both_spirv ? check::Placement::as_written : check::Placement::floating}));
  } catch (const Unsupported& error) {
    return {.text = format("cannot tell: {}", error.what())};
  }
}

std::string enforce(const Verdict& verdict) {
  if (verdict.kind == Verdict::different) fail<std::runtime_error>("--check: the output is {}", verdict.text);
  if (verdict.kind == Verdict::cannot_tell) return "--check " + verdict.text;
  return verdict.missed.empty() ? "" : "--check found no difference, but " + verdict.missed;
}

}  // namespace satura::tool
