// What each part of the language matches and builds. The built-in rules stay out of it.
#include <gmock/gmock.h>

#include "rules/rule_set.h"
#include "support/format.h"
#include "tests/rules/rewritten.h"

namespace satura::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Whether the rule fires on a function of these parameters and lines, the last of which defines %r.
bool fires(std::string_view rule, std::string_view parameters, std::string_view lines) {
  return !rewritten("test.rules", "r: " + std::string(rule), parameters, lines).counts.empty();
}

TEST(RuleLanguage, ARepeatedVariableMeansTheSameLanes) {
  constexpr std::string_view kRule = "isub(a, a) => 0";
  EXPECT_TRUE(fires(kRule, "%v: i32x4", "%a = swizzle %v.yx; %b = swizzle %v.yx; %r = isub %a, %b"));
  EXPECT_FALSE(fires(kRule, "%v: i32x4", "%a = swizzle %v.yx; %b = swizzle %v.xy; %r = isub %a, %b"));
}

TEST(RuleLanguage, MatchesCommutedOperandsAndThroughSwizzles) {
  EXPECT_THAT(rewritten("test.rules", "r: iadd(ineg(a), b) => b - a", "%v: i32x3, %w: i32x2",
                        "%n = ineg %v; %s = swizzle %n.zx; %r = iadd %w, %s")
                  .text,
              HasSubstr("swizzle %v.zx"));
  EXPECT_FALSE(fires("isub(ineg(a), b) => a", "%v: i32, %w: i32", "%n = ineg %v; %r = isub %w, %n"));
}

TEST(RuleLanguage, TakesADifferentConstantInEachLane) {
  constexpr std::string_view kRule = "r: udiv(a, #b) => a >> find_lsb(b) if is_power_of_two(b)";
  EXPECT_THAT(rewritten("test.rules", kRule, "%v: i32x3", "%r = udiv %v, (2, 0x80000000, 8)").text,
              HasSubstr("ushr %v, (1, 31, 3)"));
  EXPECT_THAT(rewritten("test.rules", kRule, "%v: i32x3", "%r = udiv %v, (2, 6, 8)").counts, IsEmpty());
}

TEST(RuleLanguage, AsksOnlyOfTheLanesThatAreRead) {
  constexpr std::string_view kRule = "ineg(imul(a, #b)) => a if is_power_of_two(b)";
  EXPECT_TRUE(fires(kRule, "%v: i32x3", "%m = imul %v, (2, 3, 4); %s = swizzle %m.zx; %r = ineg %s"));
  EXPECT_FALSE(fires(kRule, "%v: i32x3", "%m = imul %v, (2, 3, 4); %s = swizzle %m.zy; %r = ineg %s"));
}

TEST(RuleLanguage, KeepsToWidthsAndSorts) {
  EXPECT_TRUE(fires("ineg(a@16) => a", "%a: i16", "%r = ineg %a"));
  EXPECT_FALSE(fires("ineg(a@16) => a", "%a: i32", "%r = ineg %a"));
  EXPECT_TRUE(
      fires("select(c, a@bool, b) => a", "%c: bool, %d: bool", "%a = band %c, %d; %r = select %c, %a, %d"));
  EXPECT_FALSE(fires("select(c, a@bool, b) => a", "%c: bool, %a: i32, %b: i32", "%r = select %c, %a, %b"));
  EXPECT_FALSE(fires("iadd(a, 256) => a", "%a: i8", "%r = iadd %a, 0"));
}

TEST(RuleLanguage, SelectsLanes) {
  constexpr std::string_view kRule = "fadd(v.x, v.y) => dot(v.xy, 1.0)";
  EXPECT_TRUE(fires(kRule, "%v: f32x4", "%x = swizzle %v.x; %y = swizzle %v.y; %r = fadd %y, %x"));
  EXPECT_FALSE(fires(kRule, "%v: f32x4", "%x = swizzle %v.x; %z = swizzle %v.z; %r = fadd %z, %x"));
}

TEST(RuleLanguage, DoesNotTakeARepeatedScalarForAUnitVector) {
  EXPECT_FALSE(fires("length(normalize(a)) => 1.0", "%a: f32",
                     "%n = normalize %a; %v = swizzle %n, %n; %r = length %v"));
}

TEST(RuleLanguage, PredicatesOfConstants) {
  const auto holds = [](const std::string& predicate, const std::string& constant) {
    return fires("ixor(a, #b) => a if " + predicate + "(b)", "%a: i32", "%r = ixor %a, " + constant);
  };
  EXPECT_TRUE(holds("is_power_of_two", "0x80000000"));
  EXPECT_FALSE(holds("is_power_of_two", "0"));
  EXPECT_TRUE(holds("is_pos_power_of_two", "0x40000000"));
  EXPECT_FALSE(holds("is_pos_power_of_two", "0x80000000"));
  EXPECT_TRUE(holds("is_neg_power_of_two", "-4"));
  EXPECT_FALSE(holds("is_neg_power_of_two", "0x80000000"));
  EXPECT_FALSE(holds("is_neg_power_of_two", "4"));

  for (const auto& [constant, truth] :
       {std::pair("0.0", true), {"1.0", true}, {"1.5", false}, {"-0.5", false}, {"nan", false}}) {
    EXPECT_EQ(
        fires("fmul(a, #b) => a if is_zero_to_one(b)", "%a: f32", std::string("%r = fmul %a, ") + constant),
        truth)
        << constant;
  }
  EXPECT_TRUE(fires("isub(a, b) => a if is_not_const(b)", "%a: i32, %b: i32", "%r = isub %a, %b"));
  EXPECT_FALSE(fires("isub(a, b) => a if is_not_const(b)", "%a: i32", "%r = isub %a, 3"));
}

TEST(RuleLanguage, PredicatesOfTheAnalyses) {
  EXPECT_TRUE(fires("ineg(a) => a if highest(a) == 16", "%a: i32",
                    "%m = iand %a, 15; %s = iadd %m, 1; %r = ineg %s"));
  EXPECT_TRUE(fires("ineg(a) => a if known_zeros(a) == 7", "%a: i32", "%m = imul %a, 24; %r = ineg %m"));
  for (const std::string predicate : {"is_finite", "is_integral", "is_not_negative"}) {
    EXPECT_TRUE(fires("fneg(a) => a if " + predicate + "(a)", "%a: i32", "%f: f32 = u2f %a; %r = fneg %f"));
    EXPECT_FALSE(fires("fneg(a) => a if " + predicate + "(a)", "%a: f32", "%r = fneg %a"));
  }
}

TEST(RuleLanguage, AUsersInexactRuleFiresUnlessTheBitsAreNeeded) {
  const auto after = [](std::string_view clause, std::string_view bound) {
    return rewritten("test.rules",
                     format("r: fle(fsqrt(a), b) => a <= b * fabs(b)  needs inexact, ninf  {}", clause),
                     "%x: f32, %y: f32", format("%s = fsqrt %x [fast]; %r = fle %s, {} [fast]", bound))
        .text;
  };
  EXPECT_THAT(after("", "3.0"), HasSubstr("fle %x, 9.0"));
  EXPECT_THAT(after("", "%y"), HasSubstr("fsqrt"));
  EXPECT_THAT(after("", "1e-30"), HasSubstr("fsqrt"));
  EXPECT_THAT(after("keeps relative", "3.0"), HasSubstr("fsqrt"));
}

TEST(RuleLanguage, NeedsItsFreedomsOnEveryInstructionAndPassesOnWhatAllHad) {
  constexpr std::string_view kRule = "r: fneg(fsub(a, b)) => b - a needs nsz";
  EXPECT_THAT(
      rewritten("test.rules", kRule, "%a: f32, %b: f32", "%d = fsub %a, %b [nnan]; %r = fneg %d [fast]")
          .counts,
      IsEmpty());
  EXPECT_THAT(
      rewritten("test.rules", kRule, "%a: f32, %b: f32", "%d = fsub %a, %b [nnan, nsz]; %r = fneg %d [fast]")
          .text,
      HasSubstr("fsub %b, %a [nnan, nsz]\n"));
}

TEST(RuleLanguage, FiresWhereTheUsesNeedNoMoreThanItKeeps) {
  const auto fires_before = [](const std::string& clause, const std::string& use) {
    const std::string lines = "%d = fsub %a, %b [fast]; %e = fadd %d, %c [fast]; %r = " + use + " %e [fast]";
    return !rewritten("test.rules", "r: fadd(fsub(a, b), c) => c needs inexact " + clause,
                      "%a: f32, %b: f32, %c: f32", lines)
                .counts.empty();
  };
  EXPECT_TRUE(fires_before("", "fneg"));
  EXPECT_FALSE(fires_before("", "ffloor"));
  EXPECT_TRUE(fires_before("keeps relative", "fneg"));
  EXPECT_FALSE(fires_before("keeps relative", "ffloor"));
  EXPECT_FALSE(fires_before("keeps absolute", "fneg"));
  EXPECT_TRUE(fires_before("keeps bits", "ffloor"));
}

TEST(RuleLanguage, AnInexactRuleFiresFromAnIntegerRoot) {
  EXPECT_FALSE(rewritten("test.rules", "r: ineg(ineg(f2s(a) as x)) => x needs nnan", "%a: f32",
                         "%i: i32 = f2s %a [fast]; %n = ineg %i; %r = ineg %n")
                   .counts.empty());
}

TEST(RuleLanguage, AFamilyCountsUnderOneName) {
  const Rewritten result = rewritten("test.rules", R"(
    list logic = iand, ior
    define twice(x) = x + x
    both: OP(a@N, a) => twice(a)  for OP in logic  for N in 8, 32
  )",
                                     "%a: i32", "%b = iand %a, %a; %r = ior %b, %b");
  EXPECT_THAT(result.counts, ElementsAre(std::pair("both", 2)));
}

TEST(RuleLanguage, OptionsGuardRules) {
  const auto fires_with = [](const std::vector<std::string>& options) {
    return !rewritten("test.rules", "r: ineg(a) => 0 - a when slow, !tiny", "%a: i32", "%r = ineg %a",
                      options)
                .counts.empty();
  };
  EXPECT_FALSE(fires_with({}));
  EXPECT_TRUE(fires_with({"slow"}));
  EXPECT_FALSE(fires_with({"slow", "tiny"}));
}

TEST(RuleLanguage, RulesThatLoopEndWithAWarningThatNamesThem) {
  const Rewritten result = rewritten("test.rules", R"(
    there: ineg(a)    => 0 - a
    back:  isub(0, a) => -a
    grow:  inot(a)    => ~(a + 1) + 1
  )",
                                     "%a: i32", "%n = ineg %a; %r = inot %n");
  EXPECT_THAT(result.warnings,
              ElementsAre(testing::AllOf(HasSubstr("'there'"), HasSubstr("'back'")), HasSubstr("'grow'")));
  EXPECT_THAT(result.text, HasSubstr("%n = ineg %a\n  %r = inot %n\n"));
}

TEST(RuleLanguage, ARuleThatGivesItsOwnPatternIsNoLoop) {
  const Rewritten result = rewritten("test.rules", "same: iadd(a, b) => b + a  next: iadd(a, b) => a ^ b",
                                     "%a: i32, %b: i32", "%r = iadd %a, %b");
  EXPECT_THAT(result.warnings, ElementsAre());
  EXPECT_THAT(result.text, HasSubstr("ixor %a, %b"));
}

TEST(RuleLanguage, NewConstantsStayInRangeHoweverTheyAreComputed) {
  for (const char* rule :
       {"r: fle(fsqrt(a), b) => a <= b * fabs(b)", "r: fle(fsqrt(a), #b) => a <= fabs(b * b)"}) {
    const auto with_bound = [&](const std::string& bound) {
      return rewritten("test.rules", rule, "%x: f32", "%s = fsqrt %x; %r = fle %s, " + bound).text;
    };
    EXPECT_THAT(with_bound("3.0"), HasSubstr("fle %x, 9.0")) << rule;
    EXPECT_THAT(with_bound("0.0"), HasSubstr("fle %x, 0.0")) << rule;
    EXPECT_THAT(with_bound("1e-30"), HasSubstr("fsqrt")) << rule;
    EXPECT_THAT(with_bound("1e30"), HasSubstr("fsqrt")) << rule;
  }
}

}  // namespace
}  // namespace satura::test
