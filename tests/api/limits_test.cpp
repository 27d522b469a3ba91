// Modules that are long or deep in one way, on a thread with a small stack.
#include <gmock/gmock.h>
#include <pthread.h>

#include <algorithm>
#include <functional>

#include "satura/optimizer.h"
#include "support/format.h"
#include "support/limits.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<uint32_t>;

Result optimize_on_small_stack(const Words& words, Level level) {
  Result result;
  std::function<void()> work = [&] { result = optimize(words, {level}); };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 512 << 10);
  pthread_t thread{};
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  EXPECT_EQ(pthread_create(&thread, &attributes, start, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return result;
}

// `{0}` is the number of the copy, and `{1}` the next.
std::string repeat(int count, std::string_view pattern, bool counts_down = false) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    const int number = counts_down ? count - 1 - i : i;
    text += fmt::format(fmt::runtime(pattern), number, number + 1) + "\n";
  }
  return text;
}

// The code has the pointer %p and the number %v0.
Words module_with(const std::string& code, const std::string& declarations = "",
                  const std::string& functions = "") {
  return assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %data
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Data Block
    OpMemberDecorate %Data 0 Offset 0
    OpDecorate %data DescriptorSet 0
    OpDecorate %data Binding 0
    %void = OpTypeVoid
    %bool = OpTypeBool
    %t0 = OpTypeInt 32 0
    %c0 = OpConstant %t0 0
    %one = OpConstant %t0 1
    %Data = OpTypeStruct %t0
    %DataPointer = OpTypePointer StorageBuffer %Data
    %Pointer = OpTypePointer StorageBuffer %t0
    %data = OpVariable %DataPointer StorageBuffer
    %Main = OpTypeFunction %void
    %Step = OpTypeFunction %t0 %t0
    )" + declarations +
                  R"(
    %main = OpFunction %void None %Main
    %entry = OpLabel
    %p = OpAccessChain %Pointer %data %c0
    %v0 = OpLoad %t0 %p
    )" + code + "OpReturn\nOpFunctionEnd\n" +
                  functions);
}

Words nested_branches(int depth) {
  return module_with(repeat(depth, R"(%v{1} = OpIMul %t0 %v{0} %v0
                                      OpStore %p %v{1}
                                      %b{0} = OpULessThan %bool %v{1} %v{0}
                                      OpSelectionMerge %m{0} None
                                      OpBranchConditional %b{0} %a{0} %m{0}
                                      %a{0} = OpLabel)") +
                     repeat(depth, "OpBranch %m{0}\n%m{0} = OpLabel", true));
}

Words nested_loops(int depth) {
  return module_with(
      repeat(depth, R"(OpBranch %h{0}
                                      %h{0} = OpLabel
                                      %v{1} = OpLoad %t0 %p
                                      %b{0} = OpULessThan %bool %v{1} %v{0}
                                      OpLoopMerge %m{0} %n{0} None
                                      OpBranchConditional %b{0} %a{0} %m{0}
                                      %a{0} = OpLabel)") +
      repeat(depth, "OpBranch %n{0}\n%n{0} = OpLabel\nOpStore %p %v{0}\nOpBranch %h{0}\n%m{0} = OpLabel",
             true));
}

// Each function calls the next, `calls` in the arm of a branch.
Words call_chain(int length, std::string_view calls) {
  const std::string function = format(R"(%f{{0}} = OpFunction %t0 None %Step
                                         %x{{0}} = OpFunctionParameter %t0
                                         %e{{0}} = OpLabel
                                         %b{{0}} = OpULessThan %bool %one %x{{0}}
                                         OpSelectionMerge %m{{0}} None
                                         OpBranchConditional %b{{0}} %a{{0}} %m{{0}}
                                         %a{{0}} = OpLabel
                                         %y{{0}} = OpIMul %t0 %x{{0}} %x{{0}}
                                         {}
                                         OpStore %p{{0}} %r{{0}}
                                         OpBranch %m{{0}}
                                         %m{{0}} = OpLabel
                                         OpReturnValue %x{{0}}
                                         OpFunctionEnd)",
                                      format("{}\n%p{{0}} = OpAccessChain %Pointer %data %c0", calls));
  return module_with(
      "%r = OpFunctionCall %t0 %f0 %v0\n", "",
      repeat(length, function) + format("%f{} = OpFunction %t0 None %Step\n%x = OpFunctionParameter %t0\n"
                                        "%e = OpLabel\nOpReturnValue %x\nOpFunctionEnd\n",
                                        length));
}

size_t deepest_nesting(const Words& words) {
  constexpr uint32_t kLoopMerge = 246, kSelectionMerge = 247, kLabel = 248;
  std::vector<uint32_t> merges;
  size_t deepest = 0;
  for (size_t i = 5; i < words.size(); i += words[i] >> 16) {
    const uint32_t opcode = words[i] & 0xffff;
    if (opcode == kLoopMerge || opcode == kSelectionMerge) merges.push_back(words[i + 1]);
    if (opcode == kLabel && !merges.empty() && merges.back() == words[i + 1]) merges.pop_back();
    deepest = std::max(deepest, merges.size());
  }
  return deepest;
}

void expect_handled(const Words& input) {
  for (const Level level : {Level::none, Level::saturate, Level::size}) {
    const Result result = optimize_on_small_stack(input, level);
    ASSERT_EQ(result.status, Status::optimized) << result.message;
    EXPECT_LE(result.words.size(), 2 * input.size());
    EXPECT_LE(deepest_nesting(result.words), 1023);
    EXPECT_EQ(optimize(result.words, {Level::none}).status, Status::optimized);
  }
}

TEST(Limits, BranchesNestAsDeeplyAsSpirvAllows) { expect_handled(nested_branches(1023)); }
TEST(Limits, LoopsNestAsDeeplyAsSpirvAllows) { expect_handled(nested_loops(1023)); }
TEST(Limits, InliningDoesNotNestDeeperThanThat) {
  expect_handled(call_chain(3000, "%r{0} = OpFunctionCall %t0 %f{1} %y{0}"));
}

TEST(Limits, InliningDoesNotDoubleAtEachLevel) {
  expect_handled(
      call_chain(200, "%q{0} = OpFunctionCall %t0 %f{1} %y{0}\n%r{0} = OpFunctionCall %t0 %f{1} %q{0}"));
}

TEST(Limits, AnExpressionMayBeLong) {
  expect_handled(module_with(repeat(20000, "%w{0} = OpIMul %t0 %v{0} %v{0}\n%v{1} = OpIAdd %t0 %w{0} %v0") +
                             "OpStore %p %v20000\n"));
}

TEST(Limits, TypesAndConstantsMayBeDeep) {
  expect_handled(
      module_with("%s0 = OpCopyObject %t0 %v0\n" + repeat(20000, "%s{1} = OpCompositeConstruct %t{1} %s{0}") +
                      "%b = OpIEqual %bool %v0 %one\n%x20000 = OpSelect %t20000 %b %s20000 %c20000\n" +
                      repeat(20000, "%x{0} = OpCompositeExtract %t{0} %x{1} 0", true) + "OpStore %p %x0\n",
                  repeat(20000, "%t{1} = OpTypeArray %t{0} %one\n%c{1} = OpConstantComposite %t{1} %c{0}")));
}

// Each case of one switch writes a variable of its own, and all are read after it.
Words variables_and_cases(int count, std::string_view storage) {
  const std::string variables = repeat(count, format("%x{{0}} = OpVariable %Own {}", storage));
  const bool is_local = storage == "Function";
  std::string labels = repeat(count, "{0} %case{0}");
  std::ranges::replace(labels, '\n', ' ');
  const std::string function =
      "%f = OpFunction %t0 None %Step\n%s0 = OpFunctionParameter %t0\n%start = OpLabel\n" +
      (is_local ? variables : "") + repeat(count, "OpStore %x{0} %s0") +
      "OpSelectionMerge %merge None\nOpSwitch %s0 %merge " + labels + "\n" +
      repeat(count, "%case{0} = OpLabel\nOpStore %x{0} %one\nOpBranch %merge") + "%merge = OpLabel\n" +
      repeat(count, "%y{0} = OpLoad %t0 %x{0}\n%s{1} = OpIMul %t0 %s{0} %y{0}") +
      format("OpReturnValue %s{}\nOpFunctionEnd\n", count);
  return module_with("%r = OpFunctionCall %t0 %f %v0\nOpStore %p %r\n",
                     format("%Own = OpTypePointer {} %t0\n{}", storage, is_local ? "" : variables), function);
}

TEST(Limits, VariablesStayInMemoryWherePhisWouldGrowWithTheSquare) {
  expect_handled(variables_and_cases(300, "Function"));
  expect_handled(variables_and_cases(300, "Private"));
}

TEST(Limits, FewerOfThemBecomeValues) {
  const Result result = optimize(variables_and_cases(15, "Function"));
  EXPECT_THAT(disassemble(result.words),
              testing::AllOf(HasSubstr("OpPhi"), Not(HasSubstr("OpTypePointer Function"))));
}

// The return takes every variable through a phi at the end of the loop, which has an edge for each break.
TEST(Limits, AReturnMayCrossALoopWithManyExits) {
  constexpr int kCount = 300;
  const std::string function =
      "%f = OpFunction %t0 None %Step\n%s = OpFunctionParameter %t0\n%start = OpLabel\n"
      "%q = OpAccessChain %Pointer %data %c0\n" +
      repeat(kCount, "OpStore %x{0} %s") +
      "OpBranch %head\n%head = OpLabel\nOpLoopMerge %done %next None\nOpBranch %a0\n" +
      repeat(kCount, R"(%a{0} = OpLabel
                        %z{0} = OpAtomicIIncrement %t0 %q %one %c0
                        %b{0} = OpULessThan %bool %z{0} %s
                        OpBranchConditional %b{0} %done %a{1})") +
      format("%a{} = OpLabel\n%is_last = OpIEqual %bool %z0 %z1\n", kCount) +
      "OpBranchConditional %is_last %early %next\n%early = OpLabel\nOpReturnValue %s\n"
      "%next = OpLabel\nOpBranch %head\n%done = OpLabel\n" +
      repeat(kCount, "%u{0} = OpAtomicIIncrement %t0 %q %one %c0\nOpStore %x{0} %u{0}") +
      "OpReturnValue %one\nOpFunctionEnd\n";
  expect_handled(module_with(
      "%s0 = OpFunctionCall %t0 %f %v0\n" +
          repeat(kCount, "%y{0} = OpLoad %t0 %x{0}\n%s{1} = OpIMul %t0 %s{0} %y{0}") +
          format("OpStore %p %s{}\n", kCount),
      "%Own = OpTypePointer Private %t0\n" + repeat(kCount, "%x{0} = OpVariable %Own Private"), function));
}

TEST(Limits, ALoopMayHaveManyExits) {
  constexpr int kExits = 5000;
  expect_handled(module_with(
      "OpBranch %head\n%head = OpLabel\nOpLoopMerge %done %next None\nOpBranch %a0\n" +
      repeat(kExits, R"(%a{0} = OpLabel
                        %v{1} = OpIMul %t0 %v{0} %v0
                        OpStore %p %v{1}
                        %b{0} = OpULessThan %bool %v{1} %v0
                        OpBranchConditional %b{0} %done %a{1})") +
      format("%a{} = OpLabel\nOpBranch %next\n%next = OpLabel\nOpBranch %head\n%done = OpLabel\n", kExits)));
}

TEST(Limits, DeeperNestingIsRefusedByName) {
  const Words input = nested_branches(kDeepestNesting + 1);
  const Result result = optimize_on_small_stack(input, Level::saturate);
  EXPECT_EQ(result.status, Status::unchanged);
  EXPECT_THAT(result.message, HasSubstr("control flow is nested more than 2048 deep"));
  EXPECT_TRUE(result.words == input);
}

}  // namespace
}  // namespace satura::test
