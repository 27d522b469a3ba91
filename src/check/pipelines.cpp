#include "check/pipelines.h"

#include <algorithm>
#include <deque>

#include "check/difference.h"
#include "check/guide.h"
#include "check/interface.h"
#include "check/interpreter.h"
#include "check/tangle.h"
#include "check/wiring.h"
#include "ir/spirv_names.h"
#include "ir/stages.h"
#include "support/format.h"

namespace satura::check {
namespace {

// As in trial.cpp: speculation and inlining add steps.
constexpr uint64_t kStepAllowance = 16;

// A tessellation control stage has one for each vertex that it writes.
uint32_t count_invocations(const EntryPoint& entry) {
  for (const Carried& mode : entry.modes) {
    if (entry.model == spv::ExecutionModelTessellationControl && mode.operands.size() == 2 &&
        mode.operands[0].word == spv::ExecutionModeOutputVertices)
      return std::clamp(mode.operands[1].word, 1U, kInvocationsTogether);
  }
  return kInvocationsTogether;
}

// One stage of one pipeline.
struct Version {
  Version(std::span<const Module> modules, size_t i, Placement placement, bool trusts_names)
      : program(modules[i], placement, trusts_names),
        wiring(modules[i], i > 0,
               i + 1 < modules.size() ? std::optional(modules[i + 1].entry_points[0].model) : std::nullopt),
        coverage(program) {}

  // Replaces what the stage before has passed.
  std::vector<Trace> run(Inputs inputs, DrawnMemory& drawn, uint64_t most_steps, Passed& passed) const {
    const uint32_t invocations = count_invocations(program.module().entry_points[0]);
    const Passed fed = std::exchange(passed, {});
    if (shares_outputs(wiring.model())) passed.vertices.resize(invocations);
    const Wires wires{wiring, fed, passed};
    inputs.wires = &wires;
    return interpret(program, program.starts().begin()->second, inputs, drawn,
                     {.most_steps = most_steps, .invocations = invocations});
  }

  Program program;
  Wiring wiring;
  Coverage coverage;
};

void add_reach(Reach& total, const Version& stage) {
  const Reach own = stage.coverage.measure();
  total.instructions += own.instructions;
  total.reached += own.reached;
  if (!own.missed.empty())
    total.missed += format("{}{} stage: {}", total.missed.empty() ? "" : "; ",
                           stage_name(stage.wiring.model()), own.missed);
}

class Comparer {
 public:
  Comparer(std::span<const Module> original, std::span<const Module> changed, const CompareOptions& options)
      : options_(options) {
    for (size_t i = 0; i < original.size(); ++i) {
      const bool trusts_names = have_the_same_names(original[i], changed[i]);
      original_.emplace_back(original, i, options.placement, trusts_names);
      changed_.emplace_back(changed, i, options.placement, trusts_names);
      original_.back().program.compare_with(changed_.back().program);
      add_compared_constants(original[i], dictionary_);
    }
  }

  Comparison run() {
    for (size_t i = 0; i < original_.size() && result_.difference.empty(); ++i) {
      if (const std::string text = compare_interfaces(original_[i], changed_[i]); !text.empty())
        result_.difference = format("the {} stage: {}", stage_name(original_[i].wiring.model()), text);
    }
    for (uint64_t seed = options_.first_seed; result_.runs < options_.runs && result_.difference.empty() &&
                                              steps_ / original_.size() <= options_.step_budget;
         ++seed) {
      ++result_.runs;
      if (run_stages({.seed = seed,
                      .style = style_in_turn(seed),
                      .dictionary = seed % 3 == 2 ? &dictionary_ : nullptr}))
        ++result_.conclusive_runs;
    }
    if (result_.conclusive_runs == 0)
      result_.unsettled.push_back("no input gave a run that can be compared; on the last, " +
                                  result_.last_obstacle);
    for (size_t i = 0; i < original_.size(); ++i) {
      add_reach(result_.original, original_[i]);
      add_reach(result_.changed, changed_[i]);
    }
    return result_;
  }

 private:
  static std::string compare_interfaces(const Version& original, const Version& changed) {
    if (original.wiring.shades_by_sample() != changed.wiring.shades_by_sample())
      return format("sample shading is turned {}", changed.wiring.shades_by_sample() ? "on" : "off");
    const std::string before = original.wiring.describe_captures(),
                      after = changed.wiring.describe_captures();
    if (before != after) return format("transform feedback captures {}, not {}", after, before);
    return interface_difference(original.program, changed.program, &original.wiring, &changed.wiring);
  }

  // Returns whether the run was conclusive to its end.
  bool run_stages(const Inputs& inputs) {
    Passed from_original, from_changed;
    for (size_t i = 0; i < original_.size(); ++i) {
      const std::string_view name = stage_name(original_[i].wiring.model());
      DrawnMemory drawn;
      const std::vector<Trace> before = original_[i].run(inputs, drawn, options_.most_steps, from_original);
      for (const Trace& trace : before) {
        steps_ += trace.steps;
        const std::string obstacle =
            trace.took_open_path ? "takes a path that rounding or a NaN decides" : obstacle_in(trace);
        if (obstacle.empty()) continue;
        result_.last_obstacle = format("the {} stage {}", name, obstacle);
        return false;
      }
      const std::vector<Trace> after =
          changed_[i].run(inputs, drawn, kStepAllowance * options_.most_steps, from_changed);
      const bool was_stopped =
          std::ranges::any_of(after, [](const Trace& trace) { return trace.ending != Ending::finished; });
      for (size_t k = 0; k < std::min(before.size(), after.size()); ++k) {
        if (was_stopped && after[k].ending == Ending::finished) continue;
        const std::string text = difference_of(before[k], after[k], refines);
        if (text.empty()) continue;
        result_.difference = format("the {} stage, seed {}, invocation {}: {}{}", name, inputs.seed, k, text,
                                    list_inputs(before[k], after[k], drawn[0]));
        return true;
      }
      original_[i].coverage.add(before);
      changed_[i].coverage.add(after);
    }
    return true;
  }

  const CompareOptions& options_;
  std::deque<Version> original_, changed_;
  Dictionary dictionary_;
  uint64_t steps_ = 0;
  Comparison result_;
};

}  // namespace

Comparison compare_pipelines(std::span<const Module> original, std::span<const Module> changed,
                             const CompareOptions& options) {
  const auto model = [](const Module& stage) { return stage.entry_points[0].model; };
  if (!std::ranges::equal(original, changed, {}, model, model))
    return {.difference = "the stages are not the same"};
  return Comparer(original, changed, options).run();
}

}  // namespace satura::check
