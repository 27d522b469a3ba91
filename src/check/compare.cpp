#include "check/compare.h"

#include <algorithm>

#include "check/guide.h"
#include "check/interface.h"
#include "check/tangle.h"
#include "check/trial.h"
#include "support/format.h"

namespace satura::check {
namespace {

// How far past its budget it may go to reach this many conclusive runs, or code that is still missing.
constexpr uint64_t kPatience = 4, kFewRuns = 24;
constexpr uint32_t kNearlyAll = 95;  // Percent.
constexpr uint64_t kStepsPerInstruction = 8;
// One random run in this many is repeated with relaxed precision, and as many again draw from the dictionary.
constexpr uint64_t kShare = 5;

uint64_t count_instructions(const Module& module) {
  uint64_t count = 0;
  for (const Function& function : module.functions) count += function.body.size();
  return count;
}

class Comparer {
 public:
  Comparer(const Program& original, const Program& changed, const CompareOptions& options)
      : original_(original),
        changed_(changed),
        options_(options),
        first_seed_(options.first_seed),
        step_budget_(options.step_budget),
        most_steps_(options.most_steps + kStepsPerInstruction * count_instructions(original.module())),
        invocations_(needs_neighbours(original.module()) || needs_neighbours(changed.module())
                         ? kInvocationsTogether
                         : 1),
        is_relaxed_(has_relaxed_values(changed.module())) {
    add_compared_constants(original.module(), dictionary_);
    add_compared_constants(changed.module(), dictionary_);
  }

  Comparison run() {
    for (uint32_t round = 0; round <= options_.extra_rounds; ++round) {
      for (const auto& [name, start] : original_.program().starts()) {
        if (!is_done()) search_from(name, start, round);
      }
      result_.original = original_.measure();
      result_.changed = changed_.measure();
      const uint32_t percent = std::min(result_.original.percent(), result_.changed.percent());
      if (is_done() || percent >= kNearlyAll || result_.conclusive_runs == 0) break;
      first_seed_ += options_.runs;
      step_budget_ = std::min(step_budget_, UINT64_MAX / 2) * 2;
    }
    for (const auto& [name, cause] : unsettled_) {
      if (!cause.empty()) result_.unsettled.push_back(cause);
    }
    return result_;
  }

 private:
  // The runs from one entry point.
  struct Search {
    const std::string& name;
    Trials trials;
    Guide guide;
    uint64_t conclusive_runs = 0, longest_run = 0;
  };

  bool is_done() const { return !result_.difference.empty(); }

  void search_from(const std::string& name, const Start& start, uint32_t round) {
    const Program& changed = changed_.program();
    Search search{.name = name,
                  .trials = Trials({original_.program(), start}, {changed, changed.starts().at(name)},
                                   invocations_, options_.estimates_rounding),
                  .guide = Guide(round == 0)};
    run_random(search);
    run_guided(search);
    if (search.trials.has_too_many_pairings()) {
      result_.unsettled.emplace_back("there are too many nameless workgroup variables of one type to pair");
    }
    if (search.conclusive_runs != 0) {
      unsettled_[name].clear();
    } else if (round == 0) {
      unsettled_[name] = "no input gave a run that can be compared; on the last, " + result_.last_obstacle;
    }
  }

  void run_random(Search& search) {
    for (uint64_t seed = first_seed_; seed < first_seed_ + options_.runs && !is_done(); ++seed) {
      if (search.trials.steps() / (search.conclusive_runs < kFewRuns ? kPatience : 1) > step_budget_) break;
      const Inputs inputs{.seed = seed, .style = style_in_turn(seed)};
      if (!try_inputs(search, inputs, most_steps_) || is_done() || !is_relaxed_ || seed % kShare != 0)
        continue;
      const std::string difference = search.trials.run_relaxed(inputs, most_steps_);
      if (!difference.empty())
        result_.difference =
            format("{}, seed {} with RelaxedPrecision at 16 bits{}", search.name, seed, difference);
    }
  }

  void run_guided(Search& search) {
    const uint64_t spent = search.trials.steps();
    const size_t entries = dictionary_.integers.size() + dictionary_.floats.size();
    const uint64_t dictionary_runs = std::min<uint64_t>(options_.runs / kShare, entries * kFewRuns);
    uint64_t seed = first_seed_;
    for (uint32_t count = 0; count < options_.guided_runs && !is_done(); ++count) {
      const bool seeks_new_code = search.guide.seeks_new_code();
      if ((search.trials.steps() - spent) / (seeks_new_code ? kPatience : 1) > step_budget_) break;
      // The dictionary serves where the way back to an input is lost, as through a table or a loop's counter.
      const bool may_draw = !seeks_new_code && seed < first_seed_ + dictionary_runs;
      std::optional<Inputs> inputs = may_draw && count % 2 == 0 ? std::nullopt : search.guide.next();
      if (!inputs && !may_draw && !seeks_new_code) break;
      if (!inputs) {
        inputs = {.seed = seed, .style = style_in_turn(seed), .dictionary = &dictionary_};
        ++seed;
      }
      // A chosen number often ends up as the bound of a loop, which must not take the whole budget.
      try_inputs(search, *inputs, std::clamp(4 * search.longest_run, most_steps_ / 8, most_steps_));
    }
  }

  // Returns whether the run was conclusive.
  bool try_inputs(Search& search, Inputs inputs, uint64_t most_steps) {
    Tape tape;
    if (options_.guided_runs > 0) inputs.tape = &tape;
    const Finding finding = search.trials.run(inputs, most_steps);
    const bool is_conclusive = finding.obstacle.empty();
    ++result_.runs;
    if (is_conclusive) {
      ++search.conclusive_runs;
      ++result_.conclusive_runs;
      search.longest_run = std::max(search.longest_run, finding.original.front().steps);
      original_.add(finding.original);
      changed_.add(finding.changed);
    } else {
      result_.last_obstacle = format("{} {}", search.name, finding.obstacle);
    }
    if (!finding.difference.empty()) {
      const bool is_guided = !inputs.overrides.empty() || inputs.dictionary != nullptr;
      result_.difference = format("{}, seed {}{}{}", search.name, inputs.seed,
                                  is_guided ? " with chosen inputs" : "", finding.difference);
    }
    search.guide.learn({.inputs = inputs,
                        .traces = finding.original,
                        .coverage = original_,
                        .is_conclusive = is_conclusive});
    search.guide.learn({.inputs = inputs,
                        .traces = finding.changed,
                        .coverage = changed_,
                        .is_changed = true,
                        .is_conclusive = is_conclusive});
    return is_conclusive;
  }

  Coverage original_, changed_;
  const CompareOptions& options_;
  uint64_t first_seed_, step_budget_;  // Of the current round.
  uint64_t most_steps_;
  uint32_t invocations_;
  bool is_relaxed_;
  Dictionary dictionary_;
  std::map<std::string, std::string> unsettled_;  // By entry point. Empty once a run was conclusive.
  Comparison result_;
};

}  // namespace

Comparison compare_modules(const Module& original, const Module& changed, const CompareOptions& options) {
  const bool trusts_names = have_the_same_names(original, changed);
  Program before(original, options.placement, trusts_names);
  const Program after(changed, options.placement, trusts_names);
  before.compare_with(after);
  if (std::string text = interface_difference(before, after); !text.empty())
    return {.difference = std::move(text)};
  return Comparer(before, after, options).run();
}

}  // namespace satura::check
