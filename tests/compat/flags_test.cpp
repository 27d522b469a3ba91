#include <gmock/gmock.h>

#include <regex>
#include <set>

#include "satura/optimizer.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Arguments = std::vector<std::string>;

class Flags : public testing::Test {
 protected:
  Flags() { use("unused.frag"); }

  void use(const std::string& name, std::string_view environment = "vulkan1.2") {
    write_words(in_, compile_glsl(source_dir() / "tests/compat" / name, environment));
  }

  Finished run(Arguments flags, const std::string& tool = binary_dir() / "satura-opt") const {
    flags.insert(flags.begin(), {tool, in_, "-o", out_});
    return run_program(flags);
  }

  std::string output(const Arguments& flags, const std::string& tool = binary_dir() / "satura-opt") const {
    const Finished finished = run(flags, tool);
    EXPECT_EQ(finished.status, 0);
    EXPECT_EQ(finished.out + finished.err, "");
    EXPECT_EQ(validation_errors(read_words(out_)), "");
    return disassemble(read_words(out_));
  }

  // Which of these marks the output holds.
  std::set<std::string> marks(const Arguments& flags, const std::string& tool) const {
    const std::string text = output(flags, tool);
    std::set<std::string> found;
    for (const char* mark : {"Binding 0", "Binding 7", "Location 4", "SpecId 0", "SpecId 2", "SpecId 5",
                             "OpName", "OpSource", "still here", "non_semantic_info", "OpSpecConstantFalse",
                             "OpSpecConstant %int -9", "OpSpecConstantOp", " Sin ", "Offset 16"}) {
      if (text.find(mark) != std::string::npos) found.insert(mark);
    }
    return found;
  }

  ScratchDir scratch_;
  std::string in_ = scratch_ / "in.spv", out_ = scratch_ / "out.spv", config_ = scratch_ / "my flags.cfg";
};

TEST_F(Flags, KeepAndRemoveWhatSpirvOptDoes) {
  if (khronos_tools_year() < 2025) GTEST_SKIP() << "this spirv-opt keeps other things";
  const std::string defaults = "--set-spec-const-default-value";
  for (const Arguments& flags : std::vector<Arguments>{
           {},
           {"-O"},
           {"-Os", "--eliminate-dead-members"},
           {"--eliminate-dead-members"},
           {"-O", "--preserve-bindings"},
           {"--preserve-interface", "-O"},
           {"-O", "--preserve-spec-constants"},
           {"--strip-debug"},
           {"-O", "--strip-debug"},
           {defaults, "0:false  2:-9 99:1"},
           {defaults + "=0:false", "-O"},
           {defaults, "0:false", "--freeze-spec-const", "--fold-spec-const-op-composite", "-O"},
           {"--compact-ids"},
           {"--eliminate-dead-functions"},
           {"--ssa-rewrite", "--merge-return"},
           {"--eliminate-dead-code-aggressive"},
           {"--legalize-hlsl"}}) {
    EXPECT_EQ(marks(flags, binary_dir() / "satura-opt"), marks(flags, SATURA_SPIRV_OPT))
        << testing::PrintToString(flags);
  }
}

TEST_F(Flags, NoLevelDropsUnusedMembers) { EXPECT_THAT(output({"-Os"}), HasSubstr("Offset 16")); }

TEST_F(Flags, EachOfSpirvOptsIsDoneOrRefusedByName) {
  const std::string help = run_program({SATURA_SPIRV_OPT, "--help"}).out;
  const std::regex listed(R"(\n  (--[a-z0-9-]+))");
  const std::set<std::string> of_the_tool = {"--print-all", "--time-report", "--version"};
  int done = 0;
  for (auto match = std::sregex_iterator(help.begin(), help.end(), listed); match != std::sregex_iterator();
       ++match) {
    const std::string flag = (*match)[1];
    const ParsedFlags parsed = parse_flags(Arguments{flag});
    if (of_the_tool.contains(flag) || parsed.error == flag + " needs a value") continue;
    if (!parsed.error.empty()) {
      EXPECT_THAT(parsed.error, StartsWith("satura does not do " + flag + ","));
      continue;
    }
    ++done;
    EXPECT_THAT(output({flag}), HasSubstr("Binding 0")) << flag;
  }
  EXPECT_GT(done, 50);
}

TEST_F(Flags, StripNonSemanticTakesPrintingToo) {
  for (const char* flag : {"--strip-nonsemantic", "--strip-reflect"})
    EXPECT_THAT(output({flag}),
                AllOf(Not(HasSubstr("still here")), Not(HasSubstr("non_semantic")), HasSubstr("OpName")));
}

TEST_F(Flags, RecipesInlineAndUnrollPastTheUsualBudgets) {
  use("loops.comp");
  EXPECT_THAT(output({"-O1"}), AllOf(HasSubstr("OpLoopMerge"), HasSubstr("OpFunctionCall")));
  EXPECT_THAT(output({"--loop-unroll"}), Not(HasSubstr("OpLoopMerge")));
  EXPECT_THAT(output({"--inline-entry-points-exhaustive"}), Not(HasSubstr("OpFunctionCall")));
}

TEST_F(Flags, NumbersAreSpelledAsInC) {
  EXPECT_THAT(output({"--set-spec-const-default-value", "0x2:-010"}), HasSubstr("OpSpecConstant %int -8\n"));
  EXPECT_THAT(run({"--set-spec-const-default-value", "2:09"}).err, HasSubstr("cannot take \"09\""));
}

TEST_F(Flags, ATargetRefusesNewerModulesAndChangesNoVersion) {
  EXPECT_THAT(run({"--target-env=vulkan1.1"}).err,
              HasSubstr("is SPIR-V 1.5, and vulkan1.1 takes 1.3 at most"));
  for (const char* flag : {"--target-env=vulkan1.3", "--target-env=spv1.5"}) {
    EXPECT_EQ(run({"-O", flag}).status, 0);
    EXPECT_EQ(read_words(out_)[1], 0x10500);
  }
}

TEST_F(Flags, MistakesAreNamed) {
  const std::pair<Arguments, std::string> cases[] = {
      {{"--strip-degub"}, "unknown flag --strip-degub; did you mean --strip-debug?\n"},
      {{"--preserve-binding"}, "unknown flag --preserve-binding; did you mean --preserve-bindings?\n"},
      {{"--valdate"}, "unknown flag --valdate; did you mean --validate?\n"},
      {{"--zebra"}, "unknown flag --zebra\n"},
      {{"--strip-debug=1"}, "--strip-debug takes no value"},
      {{"--target-env"}, "--target-env needs a value"},
      {{"--target-env=vulkan9"}, "unknown target environment \"vulkan9\""},
      {{"--max-id-bound=100"}, "--max-id-bound takes a number"},
      {{"--scalar-replacement=x"}, "the value of a pass must be a number"},
      {{"--set-spec-const-default-value="}, "--set-spec-const-default-value takes"},
      {{"--set-spec-const-default-value=2:0.5"}, "specialization constant 2 has the type"},
      {{"-Oconfig=" + config_}, config_ + ": cannot read"}};
  for (const auto& [flags, message] : cases) {
    const Finished finished = run(flags);
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.err, StartsWith("error: " + message));
    EXPECT_FALSE(std::filesystem::exists(out_));
  }
}

TEST_F(Flags, AConfigFileIsExpandedInPlaceHoweverItIsSaved) {
  const std::string expected = output({"-Os", "--strip-debug", "--set-spec-const-default-value=0:false 2:7"});
  write_text(config_,
             "\xef\xbb\xbf# --ccp \"\r\n\r\n-Os\t--strip-debug # why\r\n--set-spec-const-default-value "
             "\"0:false 2:7\"");
  EXPECT_EQ(output({"-O1", "-Oconfig=" + config_}), expected);
  write_text(config_, "# Release\r-Os\r--strip-debug\r--set-spec-const-default-value \"0:false 2:7\"\r");
  EXPECT_EQ(output({"-Oconfig=" + config_}), expected);
  write_text(config_, "-Oconfig=other");
  EXPECT_THAT(run({"-Oconfig=" + config_}).err, HasSubstr("my flags.cfg: it cannot hold -Oconfig"));
  write_text(config_, std::string_view("\xff\xfe-\0O\0", 6));
  EXPECT_THAT(run({"-Oconfig=" + config_}).err, HasSubstr("my flags.cfg: it is not UTF-8 text"));
}

TEST_F(Flags, ReportsGoToStandardError) {
  const Finished finished = run({"-O", "--print-all", "--time-report", "--validate-after-all"});
  EXPECT_EQ(finished.out, "");
  EXPECT_THAT(finished.err,
              AllOf(StartsWith("// Before\nspirv 1.5"), HasSubstr("// After\n"), HasSubstr(" ms\n")));
}

TEST_F(Flags, BatchAndPrintTakeThemToo) {
  const std::string tool = binary_dir() / "satura", folder = scratch_ / "batch";
  const auto with_flags = [](Arguments command) {
    command.insert(command.end(), {"-O", "--strip-debug", "--preserve-bindings", "--specialize", "0=false"});
    return command;
  };
  EXPECT_EQ(run_program(with_flags({tool, "batch", scratch_.path(), "-o", folder})).status, 0);
  EXPECT_EQ(disassemble(read_words(folder + "/in.spv")), output(with_flags({})));
  EXPECT_THAT(run_program(with_flags({tool, "print", in_})).out,
              AllOf(HasSubstr("Binding 7"), Not(HasSubstr("sin")), Not(HasSubstr("tint"))));
}

}  // namespace
}  // namespace satura::test
