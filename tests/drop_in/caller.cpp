// A caller of SPIRV-Tools, in C++17, that knows nothing of satura.
#include <gmock/gmock.h>

#include <cstdlib>
#include <spirv-tools/optimizer.hpp>
#include <sstream>

namespace {

using testing::HasSubstr;
using testing::Not;
using Words = std::vector<uint32_t>;

constexpr spv_target_env kEnv = SPV_ENV_VULKAN_1_1;

// At an offset of 4, the vector needs the scalar layout.
Words module(const std::string& offset = "16") {
  Words words;
  EXPECT_TRUE(spvtools::SpirvTools(kEnv).Assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpName %main "named"
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpMemberDecorate %block 1 Offset )" + offset + R"(
    OpDecorate %used DescriptorSet 0
    OpDecorate %used Binding 0
    OpDecorate %unused DescriptorSet 0
    OpDecorate %unused Binding 7
    OpDecorate %knob SpecId 3
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %float = OpTypeFloat 32
    %int = OpTypeInt 32 1
    %vector = OpTypeVector %float 4
    %block = OpTypeStruct %float %vector
    %to_block = OpTypePointer StorageBuffer %block
    %to_float = OpTypePointer StorageBuffer %float
    %used = OpVariable %to_block StorageBuffer
    %unused = OpVariable %to_block StorageBuffer
    %zero = OpConstant %int 0
    %three = OpConstant %float 3
    %knob = OpSpecConstant %int 1
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %cell = OpAccessChain %to_float %used %zero
    %x = OpLoad %float %cell
    %y = OpFMul %float %x %three
    %z = OpFMul %float %y %three
    OpStore %cell %z
    OpReturn
    OpFunctionEnd)",
                                                  &words));
  return words;
}

std::string text_of(const Words& words) {
  std::string text;
  EXPECT_TRUE(spvtools::SpirvTools(kEnv).Disassemble(words, &text));
  return text;
}

class DropIn : public testing::Test {
 protected:
  DropIn() {
    optimizer_.SetMessageConsumer([this](spv_message_level_t, const char*, const spv_position_t&,
                                         const char* message) { messages_ += message; });
  }
  ~DropIn() override { unsetenv("SATURA_LEVEL"); }

  bool run(const Words& input = module()) {
    return optimizer_.Run(input.data(), input.size(), &out_, options_);
  }
  std::string output() { return run() ? text_of(out_) : "failed: " + messages_; }

  spvtools::Optimizer optimizer_{kEnv};
  spvtools::OptimizerOptions options_;
  std::string messages_;
  Words out_;
};

TEST_F(DropIn, ReadsEachOption) {
  optimizer_.RegisterPerformancePasses();
  EXPECT_THAT(output(), AllOf(HasSubstr("%float_9"), Not(HasSubstr("Binding 7")), Not(HasSubstr("SpecId"))));
  options_.set_preserve_bindings(true);
  EXPECT_THAT(output(), AllOf(HasSubstr("Binding 7"), Not(HasSubstr("SpecId"))));
  options_.set_preserve_bindings(false);
  options_.set_preserve_spec_constants(true);
  EXPECT_THAT(output(), AllOf(Not(HasSubstr("Binding 7")), HasSubstr("SpecId")));
}

TEST_F(DropIn, ValidatesAsTheCallerAsks) {
  optimizer_.RegisterSizePasses();
  EXPECT_FALSE(run(module("4")));
  EXPECT_THAT(messages_, HasSubstr("layout rules"));
  options_.set_run_validator(false);
  EXPECT_TRUE(run(module("4")));
  optimizer_.SetValidateAfterAll(true);
  EXPECT_FALSE(run(module("4")));

  spvtools::ValidatorOptions scalar;
  scalar.SetScalarBlockLayout(true);
  options_.set_run_validator(true);
  options_.set_validator_options(scalar);
  EXPECT_TRUE(run(module("4")));
}

TEST_F(DropIn, APassThatIsNotDoneFailsTheRunByName) {
  optimizer_.RegisterPerformancePasses().RegisterPass(spvtools::CreateGraphicsRobustAccessPass());
  EXPECT_FALSE(run());
  EXPECT_THAT(messages_, HasSubstr("--graphics-robust-access"));
  EXPECT_TRUE(out_.empty());
}

TEST_F(DropIn, TheEnvironmentRaisesOnlyAListThatOptimizes) {
  optimizer_.RegisterPass(spvtools::CreateStripDebugInfoPass());
  setenv("SATURA_LEVEL", "-O", 1);
  EXPECT_THAT(output(), AllOf(HasSubstr("%float_3"), Not(HasSubstr("named"))));
  optimizer_.RegisterPass(spvtools::CreateSimplificationPass());
  EXPECT_THAT(output(), HasSubstr("%float_9"));
  setenv("SATURA_LEVEL", "fast", 1);
  EXPECT_THAT(output(), HasSubstr("failed: SATURA_LEVEL must be"));
  unsetenv("SATURA_LEVEL");
  EXPECT_THAT(output(), HasSubstr("%float_3"));
}

TEST_F(DropIn, NamesAndPrintsItsWork) {
  std::ostringstream listing, times;
  optimizer_.RegisterPass(spvtools::CreateLoopFusionPass(9)).SetPrintAll(&listing).SetTimeReport(&times);
  EXPECT_TRUE(optimizer_.RegisterPassFromFlag("--strip-debug"));
  EXPECT_FALSE(optimizer_.RegisterPassFromFlag("--strip-all"));
  EXPECT_FALSE(optimizer_.FlagHasValidForm("strip-debug"));
  EXPECT_THAT(optimizer_.GetPassNames(),
              testing::ElementsAre(testing::StrEq("loop-fusion"), testing::StrEq("strip-debug")));
  EXPECT_TRUE(run());
  EXPECT_THAT(listing.str(), HasSubstr("OpFMul"));
  EXPECT_THAT(times.str(), HasSubstr("satura"));
}

TEST_F(DropIn, TheCallsOfCGiveTheSameWords) {
  optimizer_.RegisterPerformancePasses();
  ASSERT_TRUE(run());
  spv_optimizer_t* optimizer = spvOptimizerCreate(kEnv);
  spvOptimizerRegisterPerformancePasses(optimizer);
  const Words input = module();
  spv_binary binary = nullptr;
  EXPECT_NE(spvOptimizerRun(optimizer, input.data(), 3, &binary, options_), SPV_SUCCESS);
  ASSERT_EQ(spvOptimizerRun(optimizer, input.data(), input.size(), &binary, options_), SPV_SUCCESS);
  EXPECT_EQ(Words(binary->code, binary->code + binary->wordCount), out_);
  spvBinaryDestroy(binary);
  spvOptimizerDestroy(optimizer);
}

}  // namespace
