#include <gmock/gmock.h>

#include <algorithm>

#include "satura/optimizer.h"
#include "spirv/reader.h"
#include "tests/support/compare.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

namespace fs = std::filesystem;

using testing::HasSubstr;
using Words = std::vector<uint32_t>;

constexpr std::string_view kEnvironment = "vulkan1.1";

Words compile(const fs::path& file) { return compile_glsl(file, kEnvironment, {"-D", "-Od", "-e", "main"}); }

Result legalize(const Words& words, Level level = Level::none) {
  Options options{level};
  options.legalize_hlsl = true;
  return optimize(words, options);
}

Words legalized_by_spirv_opt(const Words& words) {
  const ScratchDir scratch;
  const std::string file = scratch / "module.spv";
  write_words(file, words);
  const Finished finished =
      run_program({SATURA_SPIRV_OPT, "--skip-validation", "--legalize-hlsl", file, "-o", file});
  EXPECT_EQ(finished.status, 0) << finished.err;
  return read_words(file);
}

std::vector<fs::path> shaders() {
  std::vector<fs::path> paths(fs::directory_iterator(source_dir() / "tests/legalize/shaders"), {});
  std::ranges::sort(paths);
  return paths;
}

class Hlsl : public testing::TestWithParam<fs::path> {};

TEST_P(Hlsl, BecomesValidAndComputesWhatSpirvOptMakesOfIt) {
  const Words input = compile(GetParam());
  const Module expected = read_spirv(legalized_by_spirv_opt(input));
  for (const Level level : {Level::none, Level::saturate}) {
    const Result result = legalize(input, level);
    ASSERT_EQ(result.status, Status::optimized) << result.message;
    EXPECT_EQ(validation_errors(result.words, kEnvironment), "") << disassemble(result.words);
    EXPECT_TRUE(computes_the_same(expected, read_spirv(result.words)));
    const Module module = read_spirv(result.words);
    EXPECT_EQ(module.functions.size(), 1) << "a resource may still be an argument";
  }
}

INSTANTIATE_TEST_SUITE_P(Legalize, Hlsl, testing::ValuesIn(shaders()),
                         [](const auto& shader) { return shader.param.stem().stem().string(); });

TEST(Legalize, UnrollsALoopThatHasNoHint) {
  const Words input = compile(source_dir() / "tests/legalize/loop_without_hint.frag.hlsl");
  // Older validators let a local hold an image.
  EXPECT_TRUE(khronos_tools_year() < 2025 || !validation_errors(input, kEnvironment).empty());
  const Result result = legalize(input);
  ASSERT_EQ(result.status, Status::optimized) << result.message;
  EXPECT_EQ(validation_errors(result.words, kEnvironment), "");
  EXPECT_TRUE(computes_the_same(read_spirv(input), read_spirv(result.words)));
}

TEST(Legalize, NamesTheResourcesThatItCannotTellApart) {
  const Result result = legalize(compile(source_dir() / "tests/legalize/chosen_at_run_time.frag.hlsl"));
  EXPECT_EQ(result.status, Status::invalid_input);
  EXPECT_THAT(result.message, HasSubstr(R"("first" or "second")"));
}

}  // namespace
}  // namespace satura::test
