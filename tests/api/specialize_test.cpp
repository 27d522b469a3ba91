#include <gmock/gmock.h>

#include <cstddef>
#include <thread>

#include "satura/optimizer.h"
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
}

TEST(Specialize, RefusesAValueThatDoesNotFit) {
  for (const ConstantValue& given : std::vector<ConstantValue>{
           {0, "yes"}, {1, "1.5"}, {1, "2147483648"}, {1, ""}, {2, "1e40"}, {3, "32768"}, {4, "-1"}}) {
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

TEST(PreparedModule, RefusesEntriesThatDoNotFit) {
  const PreparedModule prepared(features());
  EXPECT_THAT(specialize(prepared, {}, std::array{SpecializationEntry{1, 10, 4}}).message,
              HasSubstr("lies outside the data"));
  EXPECT_THAT(specialize(prepared, {}, std::array{SpecializationEntry{1, 0, 2}}).message,
              HasSubstr("cannot take a value of 2 bytes"));
  EXPECT_EQ(specialize(PreparedModule({}), {}).status, Status::invalid_input);
}

TEST(PreparedModule, ThreadsGetTheSameBytes) {
  const PreparedModule prepared(features());
  std::array<Result, 4> results;
  const auto values = [](size_t i) {
    return Values{static_cast<uint32_t>(i % 2), static_cast<int32_t>(i + 1), 0};
  };
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (size_t i = 0; i < results.size(); ++i)
      threads.emplace_back([&, i] { results[i] = specialize(prepared, values(i)); });
  }
  for (size_t i = 0; i < results.size(); ++i) {
    EXPECT_EQ(results[i].status, Status::optimized);
    EXPECT_TRUE(results[i].words == specialize(prepared, values(i)).words);
  }
}

}  // namespace
}  // namespace satura::test
