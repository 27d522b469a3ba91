#include "tests/convert/converted.h"

namespace satura::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

constexpr const char* kBindings = R"(OpDecorate %(\w+ Binding \d+))";

Words sampling(const std::string& declarations, const std::string& colour) {
  return shader("frag", "#extension GL_EXT_nonuniform_qualifier : require\n" + declarations +
                            "layout(location = 0) in vec2 uv; layout(location = 1) flat in int i;"
                            "layout(location = 0) out vec4 o; void main() { o = " +
                            colour + "; }");
}

TEST(Descriptors, ArraysAreSplitIntoConsecutiveBindings) {
  const Converted split(
      sampling("layout(binding = 3) uniform sampler2D t[4];", "texture(t[1], uv) + texture(t[3], uv)"),
      {"--descriptor-scalar-replacement"});
  EXPECT_THAT(split.all(kBindings), UnorderedElementsAre("t_1_ Binding 4", "t_3_ Binding 6"));
}

TEST(Descriptors, AVariableIndexStopsTheSplitUnlessItBecomesASwitch) {
  const Words input = sampling("layout(binding = 0) uniform sampler2D t[3];", "textureLod(t[i], uv, 0)");
  const Result refused = run(input, {"--descriptor-scalar-replacement"});
  EXPECT_FALSE(refused.ok());
  EXPECT_THAT(refused.message, HasSubstr("\"t\""));

  const std::string flag = "--replace-desc-array-access-using-var-index";
  EXPECT_EQ(Converted(input, {flag}).count("OpImageSampleExplicitLod"), 3);
  EXPECT_THAT(Converted(input, {flag, "--descriptor-scalar-replacement"}).all(kBindings),
              UnorderedElementsAre("t_0_ Binding 0", "t_1_ Binding 1", "t_2_ Binding 2"));
}

TEST(Descriptors, ASwitchOnTheIndexComputesTheSame) {
  const Words input = shader("comp", R"(
    layout(binding = 0) buffer B { uint cell; } b[3];
    layout(binding = 1) buffer O { uint from, to, result; };
    void main() { result = b[from % 3].cell; b[to % 3].cell = 7; })");
  const Converted switched(input, {"--replace-desc-array-access-using-var-index"});
  EXPECT_EQ(switched.count(R"(OpAccessChain %\w+ %b %\d)"), 0) << switched.text;
  EXPECT_TRUE(switched.computes_as(input));
}

TEST(Descriptors, ArraysOfArraysAreFlattenedRowByRow) {
  const Converted flat(sampling("layout(binding = 0) uniform sampler2D t[2][3];", "texture(t[1][2], uv)"),
                       {"--legalize-hlsl"});
  EXPECT_THAT(flat.all(R"(OpTypeArray %\w+ %\w*int_(\d+))"), ElementsAre("6"));
  EXPECT_THAT(flat.all(R"(OpAccessChain %\w+ %t %\w*int_(\d+)\n)"), ElementsAre("5"));
}

TEST(Descriptors, OnlyTheNamedPairIsCombined) {
  const Words input = sampling(
      "layout(binding = 1) uniform texture2D a; layout(binding = 1) uniform sampler s;"
      "layout(binding = 2) uniform texture2D b; layout(binding = 2) uniform sampler r;",
      "texture(sampler2D(a, s), uv) + texture(sampler2D(b, r), uv)");
  const Converted combined(input, {"--convert-to-sampled-image", "0:1"});
  EXPECT_THAT(combined.all(kBindings), UnorderedElementsAre("a Binding 1", "b Binding 2", "r Binding 2"));
  EXPECT_EQ(combined.count("= OpSampledImage"), 1);
}

TEST(Descriptors, CombinedSamplersAreSplitAndThenToldApart) {
  const Words input = sampling(
      "layout(binding = 0) uniform sampler2D t; layout(binding = 1) uniform U { vec4 tint; } u;"
      "layout(binding = 5) uniform V { vec4 glow; } v; layout(set = 1, binding = 1) uniform W { vec4 x; } w;"
      "vec4 get(sampler2D s, vec2 p) { return texture(s, p) * vec2(textureSize(s, 0)).x; }",
      "get(t, uv) * u.tint + v.glow + w.x");
  const Converted split(input, {"--split-combined-image-sampler"});
  EXPECT_THAT(split.all(kBindings), UnorderedElementsAre("t_image Binding 0", "t_sampler Binding 0",
                                                         "u Binding 1", "v Binding 5", "w Binding 1"));
  EXPECT_THAT(Converted(split.words, {"--resolve-binding-conflicts"}).all(kBindings),
              UnorderedElementsAre("t_image Binding 0", "t_sampler Binding 1", "u Binding 2", "v Binding 5",
                                   "w Binding 1"));
}

TEST(Descriptors, AUseInDeadCodeConflictsButNoUseDoesNot) {
  const std::string both =
      "layout(binding = 0) uniform A { vec4 x; } a; layout(binding = 0) uniform B { vec4 y; } b;";
  EXPECT_THAT(
      Converted(sampling(both, "(b.y + 1, a.x)"), {"--resolve-binding-conflicts"}).all(R"(Binding (\d))"),
      UnorderedElementsAre("0", "1"));
  EXPECT_THAT(Converted(sampling(both, "a.x"), {"--resolve-binding-conflicts"}).all(R"(Binding (\d))"),
              ElementsAre("0", "0"));
}

TEST(Descriptors, OnlyTheNamedSetIsSwitched) {
  const Words input = sampling(
      "layout(set = 1, binding = 0) uniform sampler2D a; layout(set = 2, binding = 1) uniform sampler2D b;",
      "texture(a, uv) + texture(b, uv)");
  EXPECT_THAT(Converted(input, {"--switch-descriptorset=1:7"}).all(R"(%(\w DescriptorSet \d))"),
              UnorderedElementsAre("a DescriptorSet 7", "b DescriptorSet 2"));
}

}  // namespace
}  // namespace satura::test
