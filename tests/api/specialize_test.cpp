#include <gmock/gmock.h>

#include <cstddef>
#include <future>

#include "check/compare.h"
#include "satura/optimizer.h"
#include "spirv/reader.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::vector<uint32_t>& features() {
  static const std::vector<uint32_t> words = compile_glsl(source_dir() / "tests/api/features.comp");
  return words;
}

std::string text_of(const Result& result) {
  EXPECT_EQ(result.status, Status::optimized) << result.message;
  EXPECT_EQ(validation_errors(result.words), "");
  return disassemble(result.words);
}

Result specialized(std::vector<ConstantValue> values) {
  Options options;
  options.specialize = std::move(values);
  return optimize(features(), options);
}

TEST(Specialize, FreezesJustTheGivenConstants) {
  const std::string off = text_of(specialized({{0, "false"}}));
  EXPECT_THAT(off, Not(HasSubstr("SpecId 0")));
  EXPECT_THAT(off, HasSubstr("SpecId 1"));
  EXPECT_THAT(off, Not(HasSubstr("Binding 1")));
  EXPECT_THAT(text_of(specialized({{0, "true"}})), HasSubstr("Binding 1"));
}

TEST(Specialize, ReadsEachKindOfValue) {
  const std::string text =
      text_of(specialized({{0, "1"}, {1, "0x3"}, {2, "-2.5"}, {3, "-32768"}, {4, "4294967296"}, {7, "64"}}));
  EXPECT_THAT(text, Not(HasSubstr("OpSpecConstant")));
  EXPECT_THAT(text, ContainsRegex("OpTypeArray %float %u?int_6"));
  EXPECT_THAT(text, HasSubstr("OpConstant %float -2.5"));
  EXPECT_THAT(text, HasSubstr("OpConstant %int -32768"));
  EXPECT_THAT(text, HasSubstr("OpConstant %ulong 4294967360"));
  EXPECT_THAT(text, HasSubstr("LocalSizeId %uint_64"));
  EXPECT_THAT(text_of(specialized({{2, "-0x1.4p1"}})), HasSubstr("OpConstant %float -2.5"));
}

TEST(Specialize, RefusesAValueThatDoesNotFit) {
  for (const ConstantValue& given : std::vector<ConstantValue>{{0, "yes"},
                                                               {1, "1.5"},
                                                               {1, "2147483648"},
                                                               {1, ""},
                                                               {2, "1e40"},
                                                               {2, "0x3f800000"},
                                                               {2, "1,5"},
                                                               {2, "+-1"},
                                                               {3, "32768"},
                                                               {4, "-1"}}) {
    const Result result = specialized({given});
    EXPECT_EQ(result.status, Status::invalid_options) << given.value;
    EXPECT_THAT(result.message, HasSubstr("specialization constant " + std::to_string(given.id)));
  }
}

TEST(Specialize, WarnsOfAConstantThatIsNotThere) {
  const Result result = specialized({{9, "1"}});
  EXPECT_EQ(result.status, Status::optimized);
  EXPECT_THAT(result.warnings, ElementsAre("the module has no specialization constant 9"));
}

struct Values {
  uint32_t blur;
  int32_t taps;
  int16_t bias;
};

constexpr std::array<SpecializationEntry, 4> kEntries = {{{0, offsetof(Values, blur), 4},
                                                          {1, offsetof(Values, taps), 4},
                                                          {3, offsetof(Values, bias), 2},
                                                          {99, 0, 4}}};

Result specialize(const PreparedModule& prepared, const Values& values,
                  std::span<const SpecializationEntry> entries = kEntries) {
  return prepared.specialize(entries, std::as_bytes(std::span(&values, 1)));
}

TEST(PreparedModule, TakesVulkansLayout) {
  const PreparedModule prepared(features());
  const Result result = specialize(prepared, {0, 5, -7});
  const std::string text = text_of(result);
  EXPECT_THAT(text, Not(HasSubstr("Binding 1")));
  EXPECT_THAT(text, ContainsRegex("OpTypeArray %float %u?int_10"));
  EXPECT_THAT(text, HasSubstr("OpConstant %int -7"));
  EXPECT_THAT(text, HasSubstr("SpecId 2"));
  EXPECT_THAT(result.warnings, ElementsAre()) << "Vulkan ignores an entry that no constant has";
}

// Such a module is kept as IR, and not read again.
TEST(PreparedModule, WithFixedTypesComputesWhatTheFlagGives) {
  for (const char* environment : {"vulkan1.0", "vulkan1.3"}) {
    const std::vector<uint32_t> words = compile_glsl(source_dir() / "tests/api/variants.comp", environment);
    const PreparedModule prepared(words);
    const std::array<uint32_t, 3> ids = {0, 1, 7};
    for (uint32_t given = 0; given < 16; ++given) {
      SCOPED_TRACE(testing::Message() << environment << ", " << given);
      const std::array<uint32_t, 3> values = {given / 8, 3, 32};
      Options options;
      std::vector<SpecializationEntry> entries;
      for (uint32_t i = 0; i < ids.size(); ++i) {
        if ((given >> i & 1) == 0) continue;
        entries.push_back({ids[i], 4 * i, 4});
        options.specialize.push_back({ids[i], std::to_string(values[i])});
      }
      const Result result = prepared.specialize(entries, std::as_bytes(std::span(values)));
      const std::string text = text_of(result);
      for (uint32_t i = 0; i < ids.size(); ++i) {
        if ((given >> i & 1) == 0) continue;
        EXPECT_THAT(text, Not(HasSubstr("SpecId " + std::to_string(ids[i]))));
      }
      EXPECT_THAT(text, HasSubstr("SpecId 2"));
      EXPECT_EQ(text.find("Binding 1") == std::string::npos, given % 2 == 1 && given < 8);
      const check::Comparison comparison = check::compare_modules(read_spirv(optimize(words, options).words),
                                                                  read_spirv(result.words), {.runs = 32});
      EXPECT_EQ(comparison.difference, "");
      EXPECT_GT(comparison.conclusive_runs, 0);
    }
  }
}

TEST(PreparedModule, RefusesEntriesThatDoNotFit) {
  const PreparedModule prepared(features());
  EXPECT_THAT(specialize(prepared, {}, std::array{SpecializationEntry{1, 10, 4}}).message,
              HasSubstr("lies outside the data"));
  EXPECT_THAT(specialize(prepared, {}, std::array{SpecializationEntry{1, 0, 2}}).message,
              HasSubstr("cannot take a value of 2 bytes"));
  EXPECT_EQ(specialize(PreparedModule({}), {}).status, Status::invalid_input);
}

void expect_the_same_bytes_on_threads(const PreparedModule& prepared) {
  std::array<Result, 4> results;
  const auto values = [](size_t i) {
    return Values{static_cast<uint32_t>(i % 2), static_cast<int32_t>(i + 1), 0};
  };
  {
    std::vector<std::future<void>> threads;
    threads.reserve(results.size());
    for (size_t i = 0; i < results.size(); ++i)
      threads.push_back(
          std::async(std::launch::async, [&, i] { results[i] = specialize(prepared, values(i)); }));
  }
  for (size_t i = 0; i < results.size(); ++i) {
    EXPECT_EQ(results[i].status, Status::optimized);
    EXPECT_TRUE(results[i].words == specialize(prepared, values(i)).words);
  }
}

TEST(PreparedModule, ThreadsGetTheSameBytes) {
  expect_the_same_bytes_on_threads(PreparedModule(features()));
  expect_the_same_bytes_on_threads(PreparedModule(compile_glsl(source_dir() / "tests/api/variants.comp")));
}

}  // namespace
}  // namespace satura::test
