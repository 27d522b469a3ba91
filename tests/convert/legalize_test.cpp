#include "tests/convert/converted.h"

namespace satura::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Words sampling_at(const std::string& offset) {
  return shader("frag.hlsl", R"(
    Texture2D t : register(t0); SamplerState s : register(s1);
    float4 tap(float2 uv, int2 by) { return t.Sample(s, uv, by); }
    float4 main(float2 uv : A, nointerpolation int2 far : B) : SV_Target { return tap(uv, )" +
                                 offset + "); }");
}

TEST(Legalize, AnOffsetBecomesAConstantOrIsNamed) {
  EXPECT_EQ(Converted(sampling_at("int2(1, -1)"), {"--legalize-hlsl"}).count(" ConstOffset "), 1);
  const Result result = run(sampling_at("far"), {"--legalize-hlsl"});
  EXPECT_EQ(result.status, Status::invalid_input);
  EXPECT_THAT(result.message, HasSubstr("offset"));
}

TEST(Legalize, InterpolationReadsTheInputItself) {
  const Converted legal(shader("frag.hlsl", R"(
    float4 main(float4 c : A) : SV_Target { return EvaluateAttributeAtSample(c, 2); })"),
                        {"--legalize-hlsl"});
  EXPECT_THAT(legal.all(R"(InterpolateAtSample %(\w+))"), ElementsAre("c"));
}

TEST(Legalize, AnAtomicReachesTheImageThatWasPassed) {
  const Converted legal(shader("comp.hlsl", R"(
    RWTexture2D<uint> counts : register(u0);
    void bump(RWTexture2D<uint> image) { InterlockedAdd(image[uint2(1, 2)], 1); }
    [numthreads(1, 1, 1)] void main() { bump(counts); })"),
                        {"--legalize-hlsl"});
  EXPECT_THAT(legal.all(R"(OpImageTexelPointer %\w+ %(\w+))"), ElementsAre("counts"));
}

Words with_body(const std::string& head, const std::string& declarations, const std::string& body) {
  return assemble("OpCapability Shader\n" + head + R"(
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %one = OpConstant %int 1
    )" + declarations +
                      R"(
    %main = OpFunction %void None %fn
    %entry = OpLabel
    )" + body + "\nOpReturn\nOpFunctionEnd",
                  "vulkan1.2");
}

TEST(Legalize, APointerTakesTheStorageClassOfItsVariable) {
  const Words input = with_body(R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %cells
    OpExecutionMode %main LocalSize 2 1 1)",
                                R"(
    %none = OpConstant %int 0
    %two = OpConstant %int 2
    %pair = OpTypeArray %int %two
    %shared_pair = OpTypePointer Workgroup %pair
    %local = OpTypePointer Function %int
    %cells = OpVariable %shared_pair Workgroup)",
                                R"(
    %cell = OpAccessChain %local %cells %one
    %old = OpAtomicIAdd %int %cell %two %none %one)");
  EXPECT_THAT(Converted(input, {"--fix-storage-class"}).all(R"(OpAccessChain %(\w+))"),
              ElementsAre("_ptr_Workgroup_int"));
  EXPECT_EQ(run(input, {"-O"}).status, Status::invalid_input);
}

TEST(Legalize, InterlocksBecomeOnePairOutsideTheLoop) {
  const Words glsl = shader("frag", R"(
    layout(binding = 0) buffer B { int n, cells[]; };
    void main() { for (int i = 0; i < n; ++i) { memoryBarrier(); cells[i] += 1; memoryBarrierImage(); } })");
  std::string text = disassemble(glsl);
  const auto replace = [&](const std::string& from, const std::string& to) {
    text = std::regex_replace(text, std::regex(from), to, std::regex_constants::format_first_only);
  };
  replace("OpMemoryBarrier.*", "OpBeginInvocationInterlockEXT");
  replace("OpMemoryBarrier.*", "OpEndInvocationInterlockEXT");
  replace(
      "OpCapability Shader",
      "$&\nOpCapability FragmentShaderPixelInterlockEXT\nOpExtension \"SPV_EXT_fragment_shader_interlock\"");
  replace("OpExecutionMode.*", "$&\nOpExecutionMode %main PixelInterlockOrderedEXT");
  EXPECT_THAT(
      Converted(assemble(text, "vulkan1.2"), {"--legalize-hlsl"}).all(R"(Op(Begin|End|LoopMerge|Store))"),
      ElementsAre("Begin", "LoopMerge", "Store", "End"));
}

}  // namespace
}  // namespace satura::test
