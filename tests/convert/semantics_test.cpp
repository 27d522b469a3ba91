#include "support/format.h"
#include "tests/convert/converted.h"

namespace satura::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

TEST(MemoryModel, CoherenceMovesFromDeclarationsToAccesses) {
  const Words input = shader("comp", R"(
    layout(binding = 0) buffer B { coherent uint seen; uint plain; volatile uint flag; };
    void main() { seen = plain; plain = flag; })");
  const Converted upgraded(input, {"--upgrade-memory-model"});
  EXPECT_THAT(upgraded.text, HasSubstr("OpMemoryModel Logical Vulkan"));
  EXPECT_EQ(upgraded.count("Decorate .* (Coherent|Volatile)"), 0);
  EXPECT_THAT(upgraded.all(R"(OpStore %\w+ %\w+ ?([\w|]*))"),
              ElementsAre("MakePointerAvailable|NonPrivatePointer", ""));
  EXPECT_THAT(upgraded.all(R"(OpLoad %\w+ %\w+ ?([\w|]*))"), ElementsAre("", HasSubstr("Volatile")));
}

TEST(MemoryModel, BuiltInsThatChangeBecomeVolatileOnlyWhereTheyDo) {
  const std::string code = R"(
    #extension GL_KHR_shader_subgroup_basic : require
    layout(binding = 0) buffer B { uint size; };
    void main() { size = gl_SubgroupSize; })";
  Words generation = shader("rgen", "#extension GL_EXT_ray_tracing : require\n" + code);
  generation = assemble(
      std::regex_replace(disassemble(generation), std::regex("OpDecorate \\S+ (Volatile|Coherent)"), ""),
      "vulkan1.2");
  EXPECT_EQ(Converted(generation, {"--spread-volatile-semantics"}).count("gl_SubgroupSize Volatile"), 1);
  EXPECT_EQ(Converted(shader("comp", code), {"--spread-volatile-semantics"}).count("Volatile"), 0);
}

TEST(Precision, OnlyRelaxedArithmeticBecomesHalf) {
  const Words input = shader("frag", R"(
    layout(location = 0) in mediump vec4 low; layout(location = 1) in highp vec4 high;
    layout(location = 0) out mediump vec4 a; layout(location = 1) out highp vec4 b;
    void main() { a = low * low; b = high - low; })");
  const Converted half(input, {"--convert-relaxed-to-half"});
  EXPECT_THAT(half.all(R"(Op(F(?:Mul|Sub) %\w+))"), ElementsAre("FMul %v4half", "FSub %v4float"));
  EXPECT_THAT(half.all(R"(OpTypePointer \w+put %(\w+))"), Each("v4float"));
  EXPECT_THAT(Converted(input, {"--relax-float-ops", "--convert-relaxed-to-half"}).all(R"(OpFSub %(\w+))"),
              ElementsAre("v4half"));
}

const Words& with_calls() {
  static const Words words = shader("comp", R"(
    layout(binding = 0) buffer B { float x, y; int n; };
    float pick(float v) { if (v > 1) return v; for (int i = 0; i < n % 4; ++i) if (v < i) return 2; return -v; }
    void main() {
      if (n == 1) return;
      for (int i = 0; i < 2; ++i) y += pick(x);
      x = x * 3 * 5 + y * 0;
    })");
  return words;
}

TEST(Recipes, ASinglePassNeitherInlinesNorUnrollsNorRounds) {
  const Converted merged(with_calls(), {"--merge-blocks", "--simplify-instructions"});
  EXPECT_EQ(merged.count("OpFunctionCall"), 1);
  EXPECT_EQ(merged.count("OpLoopMerge"), 2);
  EXPECT_EQ(merged.count("OpFMul"), 3);
  EXPECT_TRUE(merged.computes_as(with_calls()));
}

TEST(Recipes, MergeReturnLeavesOneReturnInEachFunction) {
  const Converted merged(with_calls(), {"--merge-return"});
  EXPECT_THAT(merged.all(R"(OpReturn\w*)"), UnorderedElementsAre("OpReturn", "OpReturnValue"));
  EXPECT_TRUE(merged.computes_as(with_calls()));
}

TEST(Recipes, ExhaustiveInliningLeavesOnlyDontInline) {
  const std::string inline_all = "--inline-entry-points-exhaustive";
  EXPECT_THAT(Converted(with_calls(), {inline_all}).all("OpFunctionCall"), IsEmpty());
  const Words marked =
      assemble(std::regex_replace(disassemble(with_calls()), std::regex("OpFunction %float None"),
                                  "OpFunction %float DontInline"),
               "vulkan1.2");
  EXPECT_EQ(Converted(marked, {inline_all}).count("OpFunctionCall"), 1);
  EXPECT_EQ(Converted(marked, {"--remove-dont-inline", inline_all}).count("OpFunctionCall"), 0);
}

TEST(Recipes, ExhaustiveInliningFailsPastTheSizeLimit) {
  std::string text = "layout(binding = 0) buffer B { int n; }; void f0() { atomicAdd(n, 1); }\n";
  for (int i = 1; i <= 30; ++i) text += format("void f{0}() {{ f{1}(); f{1}(); }}\n", i, i - 1);
  const Result result =
      run(shader("comp", text + "void main() { f30(); }"), {"--inline-entry-points-exhaustive"});
  EXPECT_FALSE(result.ok());
  EXPECT_THAT(result.message, HasSubstr("inline"));
}

}  // namespace
}  // namespace satura::test
