#include <gmock/gmock.h>

#include "satura/optimizer.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class RuleFlags : public testing::Test {
 protected:
  RuleFlags() {
    write_text(scratch_ / "in.comp", R"(#version 450
      layout(std430, binding = 0) buffer Data { int a, b; };
      void main() { a = a / 8; b = b / -4 + b * 3; })");
    write_words(in_, compile_glsl(scratch_ / "in.comp"));
  }

  Finished opt(std::vector<std::string> flags) const {
    flags.insert(flags.begin(), binary_dir() / "satura-opt");
    flags.insert(flags.end(), {in_, "-o", out_});
    return run_program(flags);
  }
  std::string output() const { return disassemble(read_words(out_)); }

  ScratchDir scratch_;
  std::string in_ = scratch_ / "in.spv", out_ = scratch_ / "out.spv", rules_ = scratch_ / "my own.rules";
};

TEST_F(RuleFlags, LowerIdivRemovesSignedDivision) {
  for (const std::string level : {"-O1", "-O"}) {
    EXPECT_EQ(opt({level}).status, 0);
    EXPECT_THAT(output(), HasSubstr("OpSDiv"));
    EXPECT_EQ(opt({level, "--option", "lower_idiv"}).status, 0);
    EXPECT_THAT(output(), AllOf(Not(HasSubstr("OpSDiv")), HasSubstr("SSign"), HasSubstr("SAbs"),
                                HasSubstr("OpShiftRightLogical")));
    EXPECT_EQ(validation_errors(read_words(out_)), "");
  }
}

TEST_F(RuleFlags, AUsersRuleFiresAtBothLevelsAndIsCounted) {
  write_text(rules_, "mine: imul(a, 3) => a ^ 77\n");
  for (const std::string level : {"-O1", "-O"}) {
    EXPECT_THAT(opt({level, "--stats", "--rules", rules_}).err, HasSubstr("       1 mine\n"));
    EXPECT_THAT(output(), HasSubstr("OpBitwiseXor"));
  }
}

TEST_F(RuleFlags, ALoopWithABuiltInRuleGetsAWarning) {
  write_text(rules_, "mine: imul(a, 3) => a * 2 + a\n");
  const Finished finished = opt({"--rules", rules_});
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, AllOf(testing::StartsWith("warning: rules loop: "), HasSubstr("'mine'"),
                                  HasSubstr("'add_one_more'")));
}

TEST_F(RuleFlags, AMistakeIsAnErrorThatNamesItsPlace) {
  EXPECT_THAT(opt({"--rules", rules_}).err, testing::StartsWith("error: " + rules_ + ": cannot read"));
  EXPECT_THAT(opt({"--option", "lower_idvi"}).err,
              AllOf(HasSubstr("no rule has the option 'lower_idvi'"), HasSubstr("lower_idiv")));
  write_text(rules_, "mine: imul(a, 3) => b\n");
  const Finished finished = opt({"--rules", rules_});
  EXPECT_EQ(finished.status, 1);
  EXPECT_EQ(finished.err,
            "error: " + rules_ +
                ":1:21: the pattern does not bind 'b'\nmine: imul(a, 3) => b\n                    ^\n");
  EXPECT_FALSE(std::filesystem::exists(out_));
}

TEST_F(RuleFlags, TheLibraryReturnsWarningsAndCounts) {
  const Result result =
      optimize(read_words(in_), {.rules = {{"my.py", "r = [(('imul', a, 3), a), (('fddx', a), a)]"}}});
  EXPECT_THAT(result.warnings, testing::ElementsAre(HasSubstr("my.py:1: entry skipped")));
  EXPECT_THAT(result.rule_counts, testing::Contains(testing::Field(&RuleCount::rule, "my.py:1")));
  EXPECT_EQ(optimize(read_words(in_), {.rules = {{"my.rules", "?"}}}).status, Status::invalid_options);
}

}  // namespace
}  // namespace satura::test
