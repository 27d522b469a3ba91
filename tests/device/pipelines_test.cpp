#include "tests/support/pipelines.h"

#include <gmock/gmock.h>

#include <cmath>

#include "check/pipelines.h"
#include "spirv/reader.h"
#include "tests/device/draw.h"
#include "tests/support/soak.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

// Interpolating a constant rounds it.
testing::AssertionResult look_alike(const Picture& original, const Picture& linked) {
  for (size_t i = 0; i < original.colours.size(); ++i) {
    const float wanted = original.colours[i], found = linked.colours[i];
    if (!(std::abs(found - wanted) <= 1e-4F * std::max(1.0F, std::abs(wanted))))
      return testing::AssertionFailure()
             << "channel " << i % 4 << " of pixel " << i / 4 << " has " << found << ", not " << wanted;
  }
  if (original.captured != linked.captured)
    return testing::AssertionFailure() << "the captured outputs differ";
  if (std::ranges::count(original.colours, 0.0F) * 10 > std::ssize(original.colours) * 9)
    return testing::AssertionFailure() << "next to nothing was drawn";
  return testing::AssertionSuccess();
}

TEST(Pipelines, DrawTheSameWhenLinked) {
  for (const char* name : {"packs", "aggregates", "reads_back", "sampling", "feedback", "five_stages"}) {
    const Modules modules = compile_pipeline(name);
    const Picture original = draw_on_lavapipe(modules);
    EXPECT_EQ(original.captured != std::vector<uint32_t>(original.captured.size()),
              name == std::string("feedback"));
    for (const bool keeps_locations : {false, true}) {
      const Modules linked = modules_of(link_modules(modules, {.keep_locations = keeps_locations}));
      EXPECT_TRUE(look_alike(original, draw_on_lavapipe(linked))) << name << " " << keeps_locations;
    }
  }
}

TEST(Pipelines, ALinkedStageWorksOnlyWithItsOwn) {
  const Modules modules = compile_pipeline("packs");
  const Modules mixed = {modules[0], modules_of(link_modules(modules))[1]};
  EXPECT_FALSE(look_alike(draw_on_lavapipe(modules), draw_on_lavapipe(mixed)));
}

std::vector<Module> read_all(const Modules& modules) {
  std::vector<Module> stages;
  for (const std::vector<uint32_t>& words : modules) stages.push_back(read_spirv(words));
  return stages;
}

TEST(RandomPipelines, StayValidAndDrawTheSame) {
  for (uint64_t seed = first_seed(); seed < first_seed() + (is_soaking() ? 1000 : 25); ++seed) {
    Choices choices(seed);
    const std::vector<Source> sources = random_pipeline(choices);
    std::string text = "seed " + std::to_string(seed) + "\n";
    for (const Source& source : sources) text += source.text;
    SCOPED_TRACE(text);
    const Modules modules = compile_pipeline(sources);
    const Modules linked = modules_of(link_modules(modules, {.keep_locations = seed % 5 == 4}));
    for (const std::vector<uint32_t>& words : linked) ASSERT_EQ(validation_errors(words), "");
    const check::Comparison comparison =
        check::compare_pipelines(read_all(modules), read_all(linked), {.runs = 16});
    ASSERT_EQ(comparison.difference, "");
    ASSERT_GT(comparison.conclusive_runs, 0U) << comparison.last_obstacle;
    ASSERT_TRUE(look_alike(draw_on_lavapipe(modules), draw_on_lavapipe(linked)));
  }
}

}  // namespace
}  // namespace satura::test
