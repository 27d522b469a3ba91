#include "common/verdict.h"

#include "check/compare.h"
#include "support/error.h"

namespace satura::tool {

Verdict check_modules(const Module& original, const Module& changed, uint32_t effort, uint32_t seed) {
  constexpr uint32_t kRuns = 400;
  constexpr uint64_t kMostSteps = 500'000, kStepBudget = 2'000'000;
  Comparison found;
  try {
    found = compare_modules(original, changed,
                            {.runs = kRuns * effort,
                             .first_seed = seed,
                             .most_steps = kMostSteps * effort,
                             .step_budget = kStepBudget * effort,
                             .estimates_rounding = true});
  } catch (const Unsupported& error) {
    return {Verdict::cannot_tell, format("cannot tell: {}", error.what())};
  }
  if (!found.difference.empty()) return {Verdict::different, "different: " + found.difference};
  if (found.runs == 0) return {Verdict::cannot_tell, "cannot tell: there is no function to run"};
  if (!found.unsettled.empty()) return {Verdict::cannot_tell, "cannot tell: " + found.unsettled.front()};
  const uint64_t percent =
      found.instructions == 0 ? 100 : uint64_t{100} * found.instructions_reached / found.instructions;
  std::string text =
      format("no difference found in {} runs, which reached {}% of the code ({} of {} instructions)\n",
             found.conclusive_runs, percent, found.instructions_reached, found.instructions);
  if (found.conclusive_runs < found.runs)
    text += format("{} more could not be compared; in the last, {}\n", found.runs - found.conclusive_runs,
                   found.last_obstacle);
  return {Verdict::no_difference, text + "This is a test, not a proof."};
}

}  // namespace satura::tool
