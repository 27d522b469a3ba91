#include "satura/spirv_tools.h"
#include "tests/convert/converted.h"

namespace satura::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

constexpr const char* kLengths = R"(OpTypeArray %v4float %\w*int_(\d+))";

Words reading(const std::string& index) {
  return shader("vert",
                "layout(location = 0) in vec4 a[8]; void main() { gl_Position = a[2] + a[" + index + "]; }");
}

TEST(Interfaces, AnArrayEndsWithItsLastUsedElement) {
  EXPECT_THAT(Converted(reading("4"), {"--eliminate-dead-input-components"}).all(kLengths), ElementsAre("5"));
  EXPECT_THAT(Converted(reading("gl_VertexIndex"), {"--eliminate-dead-input-components"}).all(kLengths),
              ElementsAre("8"));
}

TEST(Interfaces, TheSafeTrimLeavesWhatMustMatchAnotherStage) {
  const Words input = shader("frag", R"(
    layout(location = 0) in Block { float a; vec2 b; vec3 c; };
    layout(location = 0) out vec2 o; void main() { o = b; })");
  const std::string members = R"(%Block = OpTypeStruct (.*?)(?: *;.*)?\n)";
  EXPECT_THAT(Converted(input, {"--eliminate-dead-input-components"}).all(members),
              ElementsAre("%float %v2float %v3float"));
  EXPECT_THAT(Converted(input, {"--eliminate-dead-input-components-unsafe"}).all(members),
              ElementsAre("%float %v2float"));
}

TEST(Interfaces, ArraysAndMatricesAreSplitByLocation) {
  const Converted split(shader("vert", R"(
    layout(location = 1) in mat2 m; layout(location = 4) flat out dvec4 d[2];
    void main() { d[0] = dvec4(m[0].x); d[1] = dvec4(m[1].y); })"),
                        {"--interface-variable-scalar-replacement"});
  EXPECT_THAT(split.all(R"(%(\w+ Location \d))"), UnorderedElementsAre("m_0_ Location 1", "m_1_ Location 2",
                                                                       "d_0_ Location 4", "d_1_ Location 6"));
  EXPECT_EQ(split.count(" Flat"), 2);
}

TEST(Interfaces, OutputsThatTheNextStageIgnoresAreNotStored) {
  const Words vertex = shader("vert", R"(
    layout(location = 0) in vec4 p; layout(location = 0) out vec4 a; layout(location = 1) out vec4 b[2];
    layout(location = 3) out vec4 c;
    void main() { gl_Position = p; a = sin(p); b[0] = cos(p); b[1] = exp(p); c = log(p); })");
  const Words fragment = shader("frag", R"(
    layout(location = 0) in vec4 a; layout(location = 1) in vec4 b[2]; layout(location = 3) in vec4 c;
    layout(location = 0) out vec4 o; void main() { o = b[1] + c; })");
  std::unordered_set<uint32_t> locations, built_ins;
  Words words;
  ASSERT_TRUE(spvtools::Optimizer(SPV_ENV_VULKAN_1_2)
                  .RegisterPass(spvtools::CreateAnalyzeLiveInputPass(&locations, &built_ins))
                  .Run(fragment.data(), fragment.size(), &words));
  EXPECT_THAT(locations, UnorderedElementsAre(2, 3));
  ASSERT_TRUE(spvtools::Optimizer(SPV_ENV_VULKAN_1_2)
                  .RegisterPass(spvtools::CreateEliminateDeadOutputStoresPass(&locations, &built_ins))
                  .Run(vertex.data(), vertex.size(), &words));
  const Converted result(words, {});
  EXPECT_THAT(result.all(R"(OpExtInst %v4float %\w+ (\w+))"), UnorderedElementsAre("Exp", "Log"));
  EXPECT_EQ(result.count("OpStore"), 3) << "the position stays";
}

}  // namespace
}  // namespace satura::test
