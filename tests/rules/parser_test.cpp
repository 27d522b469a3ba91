#include <gmock/gmock.h>

#include <string>

#include "rules/rule_set.h"
#include "support/error.h"

namespace satura::test {
namespace {

using testing::StartsWith;

std::string complaint(std::string_view text) {
  try {
    RuleSet().load("my.rules", text);
  } catch (const InvalidInput& error) {
    return error.what();
  }
  return "";
}

TEST(RuleParser, PointsAtTheMistake) {
  EXPECT_EQ(complaint("// A comment.\n\tr: iadd(a, 0) => b\n"),
            "my.rules:2:19: the pattern does not bind 'b'\n\tr: iadd(a, 0) => b\n\t                 ^");
}

TEST(RuleParser, NamesTheCause) {
  EXPECT_THAT(complaint("r: plus(a, b) => a"), StartsWith("my.rules:1:4: unknown op 'plus'"));
  EXPECT_THAT(complaint("r: iadd(a) => a"), StartsWith("my.rules:1:4: 'iadd' takes 2 operands"));
  EXPECT_THAT(complaint("r: a => a"), StartsWith("my.rules:1:4: a pattern must start with an op"));
  EXPECT_THAT(complaint("r: iadd(a, 1.0) => a"), StartsWith("my.rules:1:12: booleans, integers and floats"));
  EXPECT_THAT(complaint("r: iadd(a@8, b@16) => a"), StartsWith("my.rules:1:14: this cannot have both"));
  EXPECT_THAT(complaint("r: iadd(a, b) => a if b == 0"), StartsWith("my.rules:1:25: a condition may only"));
  EXPECT_THAT(complaint("r: ineg(a) => f2s(s2f(a))"),
              StartsWith("my.rules:1:19: the type of this is ambiguous"));
  EXPECT_THAT(complaint("r: fneg(a) => a needs luck"), StartsWith("my.rules:1:23: expected nnan"));
  EXPECT_THAT(complaint("r: fneg(a) => a needs inexact keeps calm"),
              StartsWith("my.rules:1:37: expected bits"));
  EXPECT_THAT(complaint("r: fneg(a) => a needs nsz keeps bits"),
              StartsWith("my.rules:1:33: a rule that needs neither"));
  EXPECT_THAT(complaint("r: ineg(a) => a r: inot(a) => a"), StartsWith("my.rules:1:17: there is already"));
  EXPECT_THAT(complaint("r: ineg(a) =>"), StartsWith("my.rules:1:14: expected an expression"));
  EXPECT_THAT(complaint("r: ineg(a) => " + std::string(5000, '(')), testing::HasSubstr("nested too deeply"));
}

TEST(RuleParser, ReadsFilesAsPeopleSaveThem) {
  RuleSet rules;
  rules.load("my.rules",
             "\xef\xbb\xbf// Two.\r\n\r\none :\tineg( ineg(a) )=>a\r\nexplore two: fneg(a)\r\n => a * -1.0");
  const RuleTables tables = rules.tables();
  ASSERT_EQ(tables.rules.size(), 2U);
  EXPECT_EQ(tables.candidates(RuleKind::simplification, Op::ineg).size(), 1U);
  EXPECT_EQ(tables.candidates(RuleKind::exploration, Op::fneg).size(), 1U);
}

TEST(RuleParser, TakesKeepsAsANameToo) {
  EXPECT_EQ(complaint("r: fneg(keeps) => keeps needs inexact\nkeeps: fabs(keeps) => keeps"), "");
}

TEST(RuleParser, CallsOnlyBitExactTotalRulesEqualities) {
  RuleSet rules;
  rules.load("my.rules", R"(
    equal:        ineg(isub(a, b)) => b - a
    drops_an_input: imul(a, 0)     => 0
    licensed:     fadd(a, 0.0)     => a  needs nsz
    partial:      ishl(a, 1)       => a + a
  )");
  for (const Rule& rule : rules.tables().rules)
    EXPECT_EQ(rule.is_equality, rule.name == "equal") << rule.name;
}

}  // namespace
}  // namespace satura::test
