#include <gmock/gmock.h>

#include <array>
#include <future>
#include <memory>

#include "satura/satura.h"
#include "satura/spirv_tools.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<uint32_t>;
using Owned = std::unique_ptr<satura_result, decltype(&satura_result_destroy)>;

const Words& example() {
  static const Words words = compile_glsl(source_dir() / "tests/compat/unused.frag", "vulkan1.2");
  return words;
}

Owned run(const Words& words, std::vector<const char*> flags) {
  return {satura_optimize(words.data(), words.size(), flags.data(), flags.size()), satura_result_destroy};
}

Words words_of(const Owned& result) {
  const uint32_t* first = satura_result_words(result.get());
  return {first, first + satura_result_word_count(result.get())};
}

TEST(CApi, GivesTheSameWordsOnEveryThread) {
  const Words expected = optimize(example(), {.level = Level::size, .strip_debug = true}).words;
  std::array<Words, 4> results;
  {
    std::vector<std::future<void>> threads;
    threads.reserve(results.size());
    for (Words& result : results)
      threads.push_back(std::async(std::launch::async, [&result] {
        result = words_of(run(example(), {"-Os", "--strip-debug"}));
      }));
  }
  for (const Words& result : results) EXPECT_TRUE(result == expected);
}

TEST(CApi, ReturnsErrorsAndWarnings) {
  const Owned misspelt = run(example(), {"--strip-debu"});
  EXPECT_EQ(satura_result_status(misspelt.get()), SATURA_INVALID_OPTIONS);
  EXPECT_THAT(satura_result_message(misspelt.get()), HasSubstr("did you mean --strip-debug"));
  EXPECT_EQ(satura_result_words(misspelt.get()), nullptr);
  EXPECT_EQ(satura_result_status(run(example(), {nullptr}).get()), SATURA_INVALID_OPTIONS);
  EXPECT_EQ(satura_result_status(run({}, {"-O"}).get()), SATURA_INVALID_INPUT);
  EXPECT_EQ(satura_result_status(nullptr), SATURA_OUT_OF_MEMORY);

  const Owned warned = run(example(), {"--specialize=99=1"});
  EXPECT_THAT(satura_result_warning(warned.get(), 0), HasSubstr("no specialization constant 99"));
  EXPECT_EQ(satura_result_warning(warned.get(), 1), nullptr);
  EXPECT_THAT(version(), testing::StartsWith(satura_version()));
}

TEST(CApi, SpecializesAPreparedModule) {
  const auto specialized = [](const char* flag, uint32_t is_fancy) {
    satura_prepared* prepared = satura_prepare(example().data(), example().size(), &flag, 1);
    const satura_specialization_entry entry{0, 0, sizeof is_fancy};
    Owned result(satura_specialize(prepared, &entry, 1, &is_fancy, sizeof is_fancy), satura_result_destroy);
    satura_prepared_destroy(prepared);
    return result;
  };
  EXPECT_THAT(disassemble(words_of(specialized("-O", 1))), HasSubstr(" Sin "));
  EXPECT_THAT(disassemble(words_of(specialized("-O", 0))), Not(HasSubstr(" Sin ")));
  EXPECT_EQ(satura_result_status(specialized("-O9", 0).get()), SATURA_INVALID_OPTIONS);
}

TEST(SpirvTools, RunsRecipesInPlace) {
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_2);
  optimizer.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(
      std::unordered_map<uint32_t, Words>{{2, {0xfffffff7}}, {5, {0x40200000}}}));
  optimizer.RegisterLegalizationPasses(true).RegisterSizePasses();
  EXPECT_TRUE(optimizer.RegisterPassesFromFlags({"--strip-debug", "--scalar-replacement=0"}));
  spvtools::OptimizerOptions options;
  options.set_preserve_spec_constants(true);
  Words words = example();
  ASSERT_TRUE(optimizer.Run(words.data(), words.size(), &words, options));
  EXPECT_THAT(disassemble(words),
              AllOf(HasSubstr("OpSpecConstant %int -9"), HasSubstr("OpSpecConstant %float 2.5"),
                    HasSubstr("Location 4"), Not(HasSubstr("OpName"))));
}

TEST(SpirvTools, TellsTheConsumerWhatIsWrong) {
  std::vector<std::string> errors;
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1_SPIRV_1_4);
  optimizer.SetMessageConsumer(
      [&](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
        if (level == SPV_MSG_ERROR) errors.emplace_back(message);
      });
  EXPECT_FALSE(optimizer.RegisterPassFromFlag("--graphics-robust-access"));
  Words out = {7};
  EXPECT_FALSE(optimizer.Run(example().data(), example().size(), &out));
  EXPECT_THAT(out, ElementsAre(7));
  EXPECT_THAT(errors,
              ElementsAre(HasSubstr("--graphics-robust-access"), HasSubstr("vulkan1.1spv1.4 takes 1.4")));
}

}  // namespace
}  // namespace satura::test
