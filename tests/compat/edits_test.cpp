// The flags that work on bare words: stripping, trimming and renumbering.
#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "satura/optimizer.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

namespace fs = std::filesystem;

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<uint32_t>;

Words valid_output(const Words& words, const Options& options,
                   std::string_view environment = kDefaultEnvironment) {
  const Result result = optimize(words, options);
  EXPECT_EQ(result.status, Status::optimized) << result.message;
  EXPECT_EQ(validation_errors(result.words, environment), "");
  return result.words;
}

std::vector<fs::path> shaders() {
  std::vector<fs::path> paths(fs::directory_iterator(source_dir() / "tests/files/cases"), {});
  paths.push_back(source_dir() / "examples/lighting.frag");
  return paths;
}

TEST(Strip, LeavesDebugBuildsValidAndBare) {
  if (khronos_tools_year() < 2025) GTEST_SKIP() << "this glslang writes debug information that is not valid";
  for (const fs::path& file : shaders()) {
    for (const char* flag : {"-g", "-gVS"}) {
      SCOPED_TRACE(file.string() + flag);
      const Words words = compile_glsl(file, kDefaultEnvironment, {flag});
      for (const Level level : {Level::copy, Level::saturate}) {
        EXPECT_THAT(
            disassemble(valid_output(words, {.level = level, .strip_debug = true})),
            Not(testing::ContainsRegex("OpName|OpMemberName|OpLine|OpString|OpSource|Debug|semantic")));
      }
      valid_output(words, {.level = Level::copy, .strip_nonsemantic = true});
    }
  }
}

TEST(Strip, WorksOnAModuleThatCannotBeOptimized) {
  Words words = compile_glsl(source_dir() / "examples/lighting.frag");
  Words expected = valid_output(words, {.level = Level::copy, .strip_debug = true});
  EXPECT_LT(expected.size(), words.size());
  for (Words* module : {&words, &expected}) module->push_back(1 << 16 | 0xfff0);
  const Result result = optimize(words, {.strip_debug = true});
  EXPECT_EQ(result.status, Status::unchanged);
  EXPECT_TRUE(result.words == expected);
  EXPECT_EQ(optimize(words, {.freeze_spec_constants = true}).status, Status::invalid_options);
}

TEST(Strip, AnErrorNamesThePlaceInTheUsersFile) {
  Words words = compile_glsl(source_dir() / "examples/lighting.frag");
  words.pop_back();
  const Result result = optimize(words, {.strip_debug = true});
  EXPECT_EQ(result.status, Status::invalid_input);
  EXPECT_EQ(result.message, optimize(words).message);
}

// A compute shader of these parts.
Words module_of(const std::string& head, const std::string& globals, const std::string& code = "") {
  return assemble(head + R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    )" + globals + R"(
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %main = OpFunction %void None %function
    %entry = OpLabel
    )" + code + "\nOpReturn\nOpFunctionEnd",
                  "vulkan1.1");
}

TEST(Strip, RemovesReflectionDecorations) {
  const Words words = module_of("OpCapability Shader\nOpExtension \"SPV_GOOGLE_hlsl_functionality1\"",
                                R"(OpMemberDecorateString %struct 0 UserSemantic "COLOR"
                                   %int = OpTypeInt 32 0
                                   %struct = OpTypeStruct %int)");
  EXPECT_THAT(disassemble(valid_output(words, {.level = Level::copy, .strip_debug = true})),
              HasSubstr("COLOR"));
  EXPECT_THAT(disassemble(valid_output(words, {.level = Level::copy, .strip_nonsemantic = true})),
              AllOf(Not(HasSubstr("COLOR")), Not(HasSubstr("GOOGLE"))));
}

// The names that are left of these capabilities and extensions.
std::string trimmed(const std::string& names, const std::string& globals, const std::string& code = "") {
  std::string head;
  std::istringstream list(names);
  for (std::string name; list >> name;)
    head += name.starts_with("SPV") ? "OpExtension \"" + name + "\"\n" : "OpCapability " + name + "\n";
  const Words words = valid_output(module_of(head, globals, code),
                                   {.level = Level::copy, .trim_capabilities = true}, "vulkan1.1");
  std::istringstream text(disassemble(words));
  std::string left;
  for (std::string word; text >> word;) {
    if ((word == "OpCapability" || word == "OpExtension") && text >> word)
      left += (left.empty() ? "" : " ") + word;
  }
  std::erase(left, '"');
  return left;
}

TEST(Trim, FollowsTypes) {
  EXPECT_EQ(trimmed("Shader Float64 Int64 Int16 Float16 Int8", "%long = OpTypeInt 64 0"), "Shader Int64");
  const std::string storage = "Shader StorageBuffer16BitAccess StorageInputOutput16 StoragePushConstant16";
  const std::string pointer = R"(%half = OpTypeFloat 16
                                 %pair = OpTypeVector %half 2
                                 %pointer = OpTypePointer StorageBuffer %pair)";
  EXPECT_EQ(trimmed(storage + " Float16", pointer), "Shader StorageBuffer16BitAccess");
  EXPECT_EQ(trimmed(storage + " Float16", pointer + "\n%one = OpConstant %half 1"),
            "Shader StorageBuffer16BitAccess Float16");
  EXPECT_EQ(trimmed(storage, "%half = OpTypeFloat 16"), storage);
  EXPECT_EQ(trimmed(storage + " SPV_KHR_16bit_storage", ""), "Shader");
}

TEST(Trim, FollowsInstructionsAndTheirOperands) {
  const std::string all = "Shader GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformClustered";
  const std::string three =
      "%int = OpTypeInt 32 0\n%three = OpConstant %int 3\n%two = OpConstant %int 2\n%bool = OpTypeBool";
  EXPECT_EQ(trimmed(all, three, "%sum = OpGroupNonUniformIAdd %int %three Reduce %two"),
            "Shader GroupNonUniformArithmetic");
  EXPECT_EQ(trimmed(all, three, "%sum = OpGroupNonUniformIAdd %int %three ClusteredReduce %two %two"),
            "Shader GroupNonUniformClustered");
  EXPECT_EQ(trimmed(all, three, "%one = OpGroupNonUniformElect %bool %three"), "GroupNonUniform Shader");
  EXPECT_EQ(trimmed("RayQueryKHR MinLod SPV_KHR_ray_query", ""), "Shader");
}

TEST(Trim, KeepsWhatVulkanAsksOfASubgroupScope) {
  const std::string numbers = R"(%int = OpTypeInt 32 0
                                 %workgroup = OpConstant %int 2
                                 %subgroup = OpConstant %int 3
                                 %relaxed = OpConstant %int 0
                                 %shared_memory = OpConstant %int 264
                                 %pointer = OpTypePointer Workgroup %int
                                 %count = OpVariable %pointer Workgroup)";
  const std::string both = "Shader GroupNonUniform";
  EXPECT_EQ(trimmed(both, numbers, "OpControlBarrier %subgroup %subgroup %shared_memory"), both);
  EXPECT_EQ(trimmed(both, numbers, "OpMemoryBarrier %subgroup %shared_memory"), both);
  EXPECT_EQ(trimmed(both, numbers, "%old = OpAtomicIAdd %int %count %subgroup %relaxed %workgroup"), both);
  EXPECT_EQ(trimmed(both, numbers, "%old = OpAtomicIAdd %int %count %workgroup %relaxed %subgroup"),
            "Shader");
  EXPECT_EQ(trimmed(both, numbers, "OpControlBarrier %workgroup %workgroup %shared_memory"), "Shader");
}

TEST(Trim, KeepsWhatItCannotJudge) {
  const std::string names = "Shader Int64Atomics MultiView SPV_KHR_multiview";
  EXPECT_EQ(trimmed(names, ""), names);
}

TEST(Trim, TellsReadsWithoutAFormatFromWrites) {
  const std::string image = R"(OpDecorate %variable DescriptorSet 0
                               OpDecorate %variable Binding 0
                               OpDecorate %variable NonWritable
                               %int = OpTypeInt 32 0
                               %texel = OpTypeVector %int 4
                               %pair = OpTypeVector %int 2
                               %origin = OpConstantNull %pair
                               %image = OpTypeImage %int 2D 0 0 0 2 Unknown
                               %pointer = OpTypePointer UniformConstant %image
                               %variable = OpVariable %pointer UniformConstant)";
  EXPECT_EQ(trimmed("Shader StorageImageReadWithoutFormat StorageImageWriteWithoutFormat", image,
                    "%loaded = OpLoad %image %variable\n%read = OpImageRead %texel %loaded %origin"),
            "Shader StorageImageReadWithoutFormat");
}

TEST(CanonicalIds, ChangeNothingElse) {
  for (const fs::path& file : shaders()) {
    const Words words = compile_glsl(file);
    const Words renumbered = valid_output(words, {.trim_capabilities = true, .canonicalize_ids = true});
    const Words dense = optimize(words, {.trim_capabilities = true}).words;
    EXPECT_TRUE(optimize(renumbered, {Level::none}).words == optimize(dense, {Level::none}).words) << file;
  }
}

TEST(CanonicalIds, SurviveAnUnrelatedDeclaration) {
  const auto float_type = [](const std::string& globals, bool canonicalizes) {
    const Words words = optimize(module_of("OpCapability Shader",
                                           globals + "\n%float = OpTypeFloat 32\n%x = OpConstant %float 1"),
                                 {.level = Level::none, .canonicalize_ids = canonicalizes})
                            .words;
    constexpr uint32_t kFloatType = 3 << 16 | 22;
    return std::ranges::find(words, kFloatType)[1];
  };
  const std::string more = "%int = OpTypeInt 32 0\n%y = OpConstant %int 5";
  EXPECT_NE(float_type("", false), float_type(more, false));
  EXPECT_EQ(float_type("", true), float_type(more, true));
}

TEST(CanonicalIds, TellWideCaseLabelsFromIds) {
  const Words words = module_of("OpCapability Shader\nOpCapability Int64",
                                "%long = OpTypeInt 64 0\n%x = OpSpecConstant %long 1",
                                R"(OpSelectionMerge %end None
                                   OpSwitch %x %end 12884901890 %case
                                   %case = OpLabel
                                   OpBranch %end
                                   %end = OpLabel)");
  EXPECT_THAT(disassemble(valid_output(words, {.level = Level::none, .canonicalize_ids = true})),
              HasSubstr(" 12884901890 "));
}

}  // namespace
}  // namespace satura::test
