// Properties of random programs. A failure is shrunk, and shown as IR text with the seed that replays it.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include "api/pipeline.h"
#include "eval/compare.h"
#include "ir/verify.h"
#include "spirv/reader.h"
#include "spirv/writer.h"
#include "tests/support/property.h"
#include "tests/support/soak.h"
#include "tests/support/tools.h"
#include "text/parser.h"
#include "text/printer.h"

namespace satura::test {
namespace {

constexpr CompareOptions kRuns{.runs = 8};
constexpr std::array kLevelNames = {"O0", "O1", "O"};

std::string difference(const Module& before, const Module& after) {
  const std::string text = compare_modules(before, after, kRuns).difference;
  return text.empty() ? text : "results differ\n" + text + "\nThe program became:\n" + print_module(after);
}

std::vector<uint32_t> optimize_and_write(Module& module, Level level) {
  if (level != Level::none) run_pipeline(module, {.level = level, .verify_each_pass = true});
  return write_spirv(module, level == Level::none ? Unused::keep : Unused::drop);
}

TEST(RandomPrograms, AreValidUseEveryOpAndMostlyRunToTheirEnd) {
  std::set<Op> ops;
  uint32_t runs = 0, conclusive_runs = 0;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    Choices choices(seed);
    Module module = random_program(choices).module;
    for (const FunctionId function : module.functions.keys()) {
      ASSERT_NO_THROW(verify(module, function)) << print_module(module);
      const Body& body = module.functions[function].body;
      for (const Value value : body.values()) ops.insert(body[value].op);
    }
    const Comparison comparison = compare_modules(module, module, {.runs = 4});
    ASSERT_EQ(comparison.difference, "");
    runs += comparison.runs;
    conclusive_runs += comparison.conclusive_runs;
  }
  ops.insert({Op::nop, Op::copy, Op::halt});
  for (size_t op = 0; op < kOpCount; ++op)
    EXPECT_TRUE(ops.contains(static_cast<Op>(op))) << kOpTable[op].name;
  EXPECT_GT(conclusive_runs, runs * 2 / 3);
}

TEST(RandomPrograms, TextParsesBack) {
  check_programs(is_soaking() ? 20'000 : 300, [](const ProgramMaker& make) -> std::string {
    const Module module = make().module;
    const std::string text = print_module(module);
    const Module parsed = parse_module(text);
    if (print_module(parsed) != text) return "the text changes\n" + print_module(parsed);
    return difference(module, parsed);
  });
}

class AtLevel : public testing::TestWithParam<Level> {};

TEST_P(AtLevel, ResultsSurviveOptimizingWritingAndReading) {
  check_programs(is_soaking() ? 50'000 : 500, [](const ProgramMaker& make) {
    const Module original = make().module;
    Module module = make().module;
    if (GetParam() != Level::none) run_pipeline(module, {.level = GetParam(), .verify_each_pass = true});
    if (const std::string text = difference(original, module); !text.empty()) return "optimized, " + text;
    const std::string text = difference(
        original, read_spirv(write_spirv(module, GetParam() == Level::none ? Unused::keep : Unused::drop)));
    return text.empty() ? text : "written, " + text;
  });
}

// What the writer makes of a program has other shapes than the program, and is what a second tool would see.
TEST_P(AtLevel, ResultsSurviveASecondRound) {
  check_programs(is_soaking() ? 20'000 : 150, [](const ProgramMaker& make) {
    Module module = make().module;
    const std::vector<uint32_t> words = optimize_and_write(module, Level::none);
    Module again = read_spirv(words);
    return difference(read_spirv(words), read_spirv(optimize_and_write(again, GetParam())));
  });
}

TEST_P(AtLevel, OutputIsValid) {
  check_programs(is_soaking() ? 5'000 : 100, [](const ProgramMaker& make) -> std::string {
    RandomProgram program = make();
    const std::vector<uint32_t> words = optimize_and_write(program.module, GetParam());
    const std::string errors = validation_errors(words, program.environment);
    return errors.empty() ? errors : "the output is invalid\n" + errors;
  });
}

INSTANTIATE_TEST_SUITE_P(RandomPrograms, AtLevel,
                         testing::Values(Level::none, Level::simplify, Level::saturate),
                         [](const auto& level) { return kLevelNames[level.index]; });

// The comparison and the shrinking must be able to fail.
TEST(RandomPrograms, APlantedFaultIsFoundAndShrunk) {
  const auto swapping_subtraction = [](const ProgramMaker& make) {
    Module module = make().module;
    for (Function& function : module.functions) {
      for (const Value value : function.body.values()) {
        const Inst& inst = function.body[value];
        if (inst.op == Op::isub) function.body.set_args(value, std::array{inst.arg(1), inst.arg(0)});
      }
    }
    return difference(make().module, module);
  };
  const std::optional<Failure> failure = find_failure(0, 100, swapping_subtraction);
  ASSERT_TRUE(failure);
  EXPECT_NE(failure->program.find("isub"), std::string::npos);
  EXPECT_LT(std::ranges::count(failure->program, '%'), 100) << failure->program;
}

}  // namespace
}  // namespace satura::test
