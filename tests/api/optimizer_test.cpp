#include "satura/optimizer.h"

#include <gmock/gmock.h>

#include <array>
#include <thread>

#include "ir/spirv_names.h"
#include "tests/support/tools.h"

namespace satura {
namespace {

using testing::HasSubstr;
using Words = std::vector<uint32_t>;

const Words& example() {
  static const Words words = test::compile_glsl(test::source_dir() / "examples/lighting.frag");
  return words;
}

Words with_word(size_t position, uint32_t word) {
  Words words = example();
  words[position] = word;
  return words;
}

size_t position_of(uint32_t opcode) {
  size_t position = 5;
  while ((example().at(position) & spv::OpCodeMask) != opcode)
    position += example()[position] >> spv::WordCountShift;
  return position;
}

void expect_refused(const Words& words, const std::string& cause) {
  const Result result = optimize(words);
  EXPECT_EQ(result.status, Status::invalid_input) << cause;
  EXPECT_FALSE(result.ok());
  EXPECT_THAT(result.message, HasSubstr(cause));
  EXPECT_THAT(result.words, testing::IsEmpty());
}

void expect_passed_through(const Words& words, const std::string& cause) {
  const Result result = optimize(words);
  EXPECT_EQ(result.status, Status::unchanged) << cause;
  EXPECT_TRUE(result.ok());
  EXPECT_THAT(result.message, HasSubstr(cause));
  EXPECT_TRUE(result.words == words);
}

TEST(Optimizer, GivesASmallerValidModule) {
  const Result result = optimize(example());
  ASSERT_EQ(result.status, Status::optimized) << result.message;
  EXPECT_EQ(result.message, "");
  EXPECT_EQ(test::validation_errors(result.words), "");
  EXPECT_LT(result.words.size(), optimize(example(), {Level::none}).words.size());
  EXPECT_TRUE(result.words == optimize(example(), {Level::saturate}).words);
}

TEST(Optimizer, RefusesWhatIsNotSpirv) {
  expect_refused({}, "not SPIR-V: it is empty");
  expect_refused(with_word(0, 0x464c457f), "not SPIR-V");
  expect_refused(with_word(1, 0xffffffff), "no SPIR-V version");
}

TEST(Optimizer, RefusesAModuleCutShortAnywhere) {
  for (size_t size = 1; size < example().size(); ++size) {
    EXPECT_EQ(optimize(std::span(example()).first(size)).status, Status::invalid_input) << size;
  }
  expect_refused({example().begin(), example().end() - 1}, "cut short");
}

TEST(Optimizer, RefusesBadIdsAndLengths) {
  const size_t load = position_of(spv::OpLoad);
  const std::string place = "word " + std::to_string(load);
  expect_refused(with_word(load + 3, 999'999), place + " (OpLoad): %999999 is not defined");
  expect_refused(with_word(load + 3, 0), "%0 is not defined");
  expect_refused(with_word(load + 2, 1), "%1 is defined twice");
  expect_refused(with_word(load + 2, 0xffffffff), "out of bounds");
  expect_refused(with_word(load + 1, example()[load + 3]), "is not a type");
  expect_refused(with_word(3, 2), "out of bounds");
  expect_refused(with_word(load, spv::OpLoad), place + ": an instruction has a length of zero");
}

TEST(Optimizer, PassesThroughWhatIsNewerThanItsGrammar) {
  const size_t load = position_of(spv::OpLoad);
  expect_passed_through(with_word(load, (example()[load] & ~spv::OpCodeMask) | 0xfff0),
                        "opcode 65520 is newer");
  expect_passed_through(with_word(position_of(spv::OpCapability) + 1, 0xfff0), "Capability 65520 is newer");
  expect_passed_through(with_word(1, 0x10700), "SPIR-V 1.7 is newer");
}

TEST(Optimizer, AHugeIdBoundChangesNothing) {
  EXPECT_TRUE(optimize(with_word(3, 0xffffffff)).words == optimize(example()).words);
}

TEST(Optimizer, ThreadsGetTheSameBytes) {
  const Words& input = example();
  std::array<Result, 4> results;
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (Result& result : results) threads.emplace_back([&] { result = optimize(input); });
  for (std::thread& thread : threads) thread.join();
  const Result alone = optimize(input);
  ASSERT_TRUE(alone.ok());
  for (const Result& result : results) EXPECT_TRUE(result.words == alone.words);
}

TEST(Optimizer, VersionNamesTheGrammar) {
  EXPECT_THAT(version(), testing::MatchesRegex(R"([0-9.]+ \(SPIR-V grammar 1\.[0-9] revision [0-9]+\))"));
}

}  // namespace
}  // namespace satura
