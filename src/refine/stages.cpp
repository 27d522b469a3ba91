#include "refine/stages.h"

#include <algorithm>
#include <memory>

#include "api/conversions.h"
#include "api/rule_options.h"
#include "api/transform.h"
#include "api/write.h"
#include "ir/consumers.h"
#include "spirv/reader.h"
#include "support/error.h"

namespace satura::refine {
namespace {

constexpr uint64_t kStepsOfAllStages = kUsualSteps * 3 / 2;

// The optimizer's own way of reading folds specialization constants, so it serves only where they are set.
Module read_input(std::span<const uint32_t> words, const Options& options) {
  SpecConstants constants = chosen_constants(options);
  return constants.settings.empty() && !constants.freezes_all ? read_spirv(words)
                                                              : read_as_asked(words, options, constants);
}

}  // namespace

std::vector<Stage> early_stages(std::span<const uint32_t> input, const Options& options) {
  std::vector<Stage> stages;
  ChosenRules rules(options);
  SpecConstants constants = chosen_constants(options);
  Module module = read_as_asked(input, options, constants);
  PipelineOptions pipeline = pipeline_options(options, rules.rulebook());
  pipeline.after_stage = [&](std::string_view name) {
    Module copy(module);
    // Or zero would stand for what is undefined, and bind the later stages.
    copy.consumers = Consumers::none;
    stages.push_back({std::string(name), write_spirv(copy, Unused::drop)});
  };
  run_pipeline(module, pipeline);
  return stages;
}

Proof prove_stages(const Module& input, std::span<const Stage> stages) {
  Proof whole{.is_proved = true};
  std::unique_ptr<Module> before;
  for (size_t i = 0; i < stages.size(); ++i) {
    if (i > 0 && stages[i].words == stages[i - 1].words) continue;
    auto after = std::make_unique<Module>(read_spirv(stages[i].words));
    const Proof step = prove_refinement(before ? *before : input, *after,
                                        std::min(kUsualSteps, kStepsOfAllStages - whole.steps));
    whole.steps += step.steps;
    whole.is_over_reals |= step.is_over_reals;
    if (!step.is_proved)
      return {.obstacle = format("{}: {}", stages[i].name, step.obstacle), .steps = whole.steps};
    before = std::move(after);
  }
  return whole;
}

Proof prove_output(std::span<const uint32_t> input, std::span<const uint32_t> output,
                   const Options& options) {
  if (changes_meaning(options) || options.legalize_hlsl) return {.obstacle = "the flags convert the module"};
  try {
    const Module original = read_input(input, options);
    Proof direct = prove_refinement(original, read_spirv(output), kUsualSteps / 2);
    if (direct.is_proved) return direct;
    std::vector<Stage> stages = early_stages(input, options);
    if (stages.empty()) return direct;
    stages.push_back({"the search, placement and writing", {output.begin(), output.end()}});
    return prove_stages(original, stages);
  } catch (const Unsupported& error) {
    return {.obstacle = error.what()};
  }
}

}  // namespace satura::refine
