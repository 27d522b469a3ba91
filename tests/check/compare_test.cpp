// Each case is a change that the comparison must accept, or its near miss, which it must catch.
#include "tests/support/compare.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "text/parser.h"

namespace satura::check {
namespace {

using testing::HasSubstr;

// The lines of a body are separated by semicolons. It returns %r, if it defines that.
Module module_of(std::string body, std::string_view result) {
  std::ranges::replace(body, ';', '\n');
  return parse_module(R"(
    type $Image = OpTypeImage f32 2D 0 0 0 1 Unknown
    type $Sampled = OpTypeSampledImage $Image
    var @image: ptr<UniformConstant, $Sampled> [OpDecorate Binding 0]
    var @p: ptr<StorageBuffer, i32> [OpDecorate Binding 1]
    var @q: ptr<StorageBuffer, i32> [OpDecorate Binding 2]
    var @out: ptr<Output, i32> [OpDecorate Location 0]
    global @n: i32 = OpSpecConstant 2 [OpDecorate SpecId 0]
    fn @f(%i: i32, %j: i32, %c: bool, %x: f32, %y: f32, %z: f32) -> )" +
                      std::string(result) + " {\n" + body + (result == "void" ? "\n}" : "\nreturn %r\n}"));
}

testing::AssertionResult may_become(const std::string& before, const std::string& after,
                                    std::string_view result) {
  return test::computes_the_same(module_of(before, result), module_of(after, result), {.runs = 400});
}

// Unlike a negated `may_become`, this does not pass for want of conclusive runs.
testing::AssertionResult is_caught(const std::string& before, const std::string& after,
                                   std::string_view result) {
  const Comparison comparison =
      compare_modules(module_of(before, result), module_of(after, result), {.runs = 400});
  return testing::AssertionResult(!comparison.difference.empty());
}

TEST(Compare, NamesThePlaceBothValuesAndTheInputs) {
  const std::string text =
      compare_modules(module_of("store @p, 3", "void"), module_of("store @p, 4", "void")).difference;
  EXPECT_THAT(text, HasSubstr("function f, seed 0: at event 1, the return, p is 4 (0x4), not 3 (0x3)"));
  EXPECT_THAT(text, HasSubstr("\n  argument 0 = "));
}

TEST(Compare, TriesEdgeValues) {
  EXPECT_TRUE(may_become("%r = udiv %i, 4", "%r = ushr %i, 2", "i32"));
  EXPECT_TRUE(is_caught("%r = sdiv %i, 4", "%r = sshr %i, 2", "i32"));
  EXPECT_TRUE(is_caught("%a = iabs %i; %r = sle 0, %a", "%r = copy true", "bool"));
  EXPECT_TRUE(is_caught("%l = flt %x, %y; %r = bnot %l", "%r = fle %y, %x", "bool"));
  EXPECT_TRUE(is_caught("%r = iadd @n, 0", "%r = copy 2", "i32"));
}

TEST(Compare, AllowsRefinementInOneDirectionOnly) {
  EXPECT_TRUE(may_become("%r = ishl %i, %j", "%k = iand %j, 31; %r = ishl %i, %k", "i32"));
  EXPECT_TRUE(is_caught("%k = iand %j, 31; %r = ishl %i, %k", "%r = ishl %i, %j", "i32"));
  EXPECT_TRUE(may_become("%q = udiv %i, %j; %r = copy 1", "%r = copy 1", "i32"));
  const std::string guarded = "%ok = ine %j, 0; %r = if %ok { %q = udiv %i, %j; exit %q } else { exit 0 }";
  EXPECT_TRUE(is_caught(guarded, "%ok = ine %j, 0; %q = udiv %i, %j; %r = select %ok, %q, 0", "i32"));
  EXPECT_TRUE(is_caught(
      guarded, "%ok = ine %j, 0; %r = if %ok { %q = udiv %i, %j [floating]; exit %q } else { exit 0 }",
      "i32"));
  EXPECT_TRUE(is_caught("%r = iadd %i, %j", "%r = iadd %i, %j [nsw]", "i32"));
}

TEST(Compare, FloatsWithoutFreedomsKeepTheirBits) {
  EXPECT_TRUE(may_become("%r = fmul %x, 1.0", "%r = copy %x", "f32"));
  EXPECT_TRUE(is_caught("%r = fadd %x, 0.0", "%r = copy %x", "f32"));
  EXPECT_TRUE(may_become("%r = fadd %x, 0.0 [nsz]", "%r = copy %x", "f32"));
  EXPECT_TRUE(is_caught("%r = fsub %x, %x", "%r = copy 0.0", "f32"));
  EXPECT_TRUE(may_become("%r = fsub %x, %x [nnan, ninf]", "%r = copy 0.0", "f32"));
  EXPECT_TRUE(is_caught("%s = fadd %x, %y; %r = fadd %s, %z", "%s = fadd %y, %z; %r = fadd %x, %s", "f32"));
  EXPECT_TRUE(is_caught("%r = fdiv %x, 10.0", "%r = fmul %x, 0.1", "f32"));
  EXPECT_TRUE(is_caught("%r = isnan %x [fast]", "%r = copy false", "bool"));
}

TEST(Compare, FloatsWithFreedomsMayRoundDifferentlyAndNoMore) {
  const std::string sum = "%s = fadd %x, %y [fast]; %r = fadd %s, %z [fast]";
  EXPECT_TRUE(may_become(sum, "%s = fadd %y, %z; %r = fadd %x, %s", "f32"));
  EXPECT_TRUE(is_caught(sum, "%s = fadd %y, %z; %t = fadd %x, %s; %r = fmul %t, 1.0001", "f32"));
  EXPECT_TRUE(may_become("%s = fsub %x, %y [fast]; %r = fmul %s, %z [fast]",
                         "%a = fmul %x, %z; %b = fmul %y, %z; %r = fsub %a, %b", "f32"));
  EXPECT_TRUE(may_become("%a = fexp %x [fast]; %b = fexp %y [fast]; %r = fmul %a, %b [fast]",
                         "%s = fadd %x, %y; %r = fexp %s", "f32"));
  EXPECT_TRUE(may_become("%q = fdiv %x, 0.75 [fast]; %r = ffloor %q [fast]",
                         "%q = fmul %x, 1.3333333; %r = ffloor %q", "f32"));
  EXPECT_TRUE(is_caught("%q = fdiv %x, 0.75 [fast]; %r = ffloor %q [fast]",
                        "%q = fdiv %x, 0.75; %r = ftrunc %q", "f32"));
}

TEST(Compare, HoldsAReversedSmoothstepToItsFormula) {
  EXPECT_TRUE(
      is_caught("%r = fsmoothstep 0.3, 0.0, %x [fast]", "%r = fsmoothstep 0.4, 0.0, %x [fast]", "f32"));
}

TEST(Compare, AStepThatBothTakeByChanceStillRounds) {
  const std::string start = "%big = fmul %y, 1e7 [fast]; %s = fstep 0.0, %z; %t = fsub 1.0, %s [fast];";
  const Comparison comparison =
      compare_modules(module_of(start + "%r = fmix %x, %big, %t [fast]", "f32"),
                      module_of(start + "%d = fsub %x, %big; %p = fmul %d, %s; %r = fadd %big, %p", "f32"),
                      {.estimates_rounding = true});
  EXPECT_EQ(comparison.difference, "");
  EXPECT_GT(comparison.conclusive_runs, 0);
}

TEST(Compare, AStepThatOnlyTheChangedModuleTakesRoundsToo) {
  const std::string product = "%big = fmul %x, 1e3 [fast]; %p = fmul %big, 0.1 [fast];";
  const Comparison comparison = compare_modules(
      module_of(product + "%r = fsin %p [fast]", "f32"),
      module_of(product + "%s = fsin %p [fast]; %q = fdiv %big, 10.0 [fast]; %r = fsin %q [fast]", "f32"),
      {.estimates_rounding = true});
  EXPECT_EQ(comparison.difference, "");
  EXPECT_GT(comparison.conclusive_runs, 0);
}

TEST(Compare, AnotherOrderMayOverflowBesideTheOldOne) {
  const std::string product = "%p = fmul %x, 0.0 [fast]; %s = fmul %p, %y [fast];";
  const Comparison comparison =
      compare_modules(module_of(product + "%r = copy %s", "f32"),
                      module_of(product + "%q = fmul %x, %y [fast]; %r = fmul %q, 0.0 [fast]", "f32"),
                      {.runs = 4000, .estimates_rounding = true});
  EXPECT_EQ(comparison.difference, "");
  EXPECT_GT(comparison.conclusive_runs, 0);
}

TEST(Compare, SeesMemory) {
  EXPECT_TRUE(may_become("store @p, %i; store @p, %j", "store @p, %j", "void"));
  EXPECT_TRUE(may_become("%v = load @p; store @p, %v", "", "void"));
  EXPECT_TRUE(is_caught("store @p, %i", "", "void"));
  EXPECT_TRUE(is_caught("", "store @p, %i", "void"));
  EXPECT_TRUE(is_caught("store @p, %i", "store @q, %i", "void"));
  EXPECT_TRUE(is_caught("store @out, %i", "", "void"));
  EXPECT_TRUE(may_become("store @out, %i; if %c { discard }", "if %c { discard }; store @out, %i", "void"));
  EXPECT_TRUE(is_caught("store @p, %i; if %c { discard }", "if %c { discard }; store @p, %i", "void"));
}

TEST(Compare, PairsNamelessWorkgroupVariablesInAnyOrder) {
  const auto module_with = [](const std::string& stored, const std::string& other,
                              const std::string& returned) {
    return parse_module(
        "var @0: ptr<Workgroup, i32>\nvar @1: ptr<Workgroup, i32>\nfn @f(%i: i32) -> i32 {\nstore " + stored +
        ", %i\nOpControlBarrier 2 2 264\n%a = load " + returned + "\n%b = load " + other +
        "\n%r = isub %a, %b\nreturn %r\n}");
  };
  EXPECT_TRUE(test::computes_the_same(module_with("@0", "@1", "@0"), module_with("@1", "@0", "@1")));
  EXPECT_NE(compare_modules(module_with("@0", "@1", "@0"), module_with("@1", "@1", "@0")).difference, "");
}

TEST(Compare, SeesTheOrderOfEffects) {
  const std::string barrier = "OpControlBarrier 2 2 72;";
  EXPECT_TRUE(is_caught(barrier, "", "void"));
  EXPECT_TRUE(is_caught(barrier, "OpControlBarrier 2 2 264", "void"));
  EXPECT_TRUE(is_caught("store @p, %i;" + barrier, barrier + "store @p, %i", "void"));
  EXPECT_TRUE(is_caught(barrier + "%r = load @p", "%r = load @p;" + barrier, "i32"));
  EXPECT_TRUE(is_caught("%a = load @p [ordered]; %b = load @p [ordered]; %r = iadd %a, %b",
                        "%a = load @p [ordered]; %r = iadd %a, %a", "i32"));
  EXPECT_TRUE(is_caught("%a: i32 = OpAtomicIAdd @p 1 0 %i", "%a: i32 = OpAtomicIAdd @q 1 0 %i", "void"));
}

TEST(Compare, UnknownInstructionsAreFunctionsOfTheirOperands) {
  const auto sample_at = [](const std::string& u) {
    return u + "; %h = load @image; %uv = swizzle %u, %z; %r: f32x4 = OpImageSampleImplicitLod %h %uv";
  };
  EXPECT_TRUE(may_become(sample_at("%u = fdiv %x, 10.0 [fast]"), sample_at("%u = fmul %x, 0.1"), "f32x4"));
  EXPECT_TRUE(is_caught(sample_at("%u = fdiv %x, 10.0 [fast]"), sample_at("%u = fmul %x, 0.101"), "f32x4"));
  EXPECT_TRUE(is_caught("%r: f32 = OpDPdx %x", "%r: f32 = OpDPdy %x", "f32"));
  EXPECT_TRUE(may_become("%d: f32 = OpDPdx %x", "", "void"));
}

TEST(Compare, AHintOfWhatToExpectGivesItsOperand) {
  EXPECT_TRUE(may_become("%r: bool = OpExpectKHR %c false", "%r = copy %c", "bool"));
  EXPECT_TRUE(is_caught("%r: bool = OpExpectKHR %c false", "%r = copy false", "bool"));
}

// `%ok` guards a store. With no random run to speak of, only inputs drawn from the code get there.
testing::AssertionResult is_reached(const std::string& guard) {
  const Comparison comparison =
      compare_modules(module_of(guard + "; if %ok { store @p, 1 }", "void"),
                      module_of(guard + "; if %ok { store @p, 2 }", "void"), {.runs = 1, .guided_runs = 24});
  return testing::AssertionResult(comparison.difference.find("with chosen inputs") != std::string::npos)
         << comparison.difference;
}

TEST(Compare, WorksBackFromAComparisonToItsInputs) {
  EXPECT_TRUE(is_reached("%ok = ieq %i, 0x1234abcd"));
  EXPECT_TRUE(is_reached("%s = ushr %i, 4; %m = imul %s, 3; %a = iadd %m, 1; %ok = ieq %a, 300001"));
  EXPECT_TRUE(is_reached("%m = imul %i, 0x9e3779b9; %h = ixor %m, 77; %ok = ieq %h, 0x51f15eed"));
  EXPECT_TRUE(is_reached("%a = ieq %i, 70001; %b = ieq %j, 90002; %ok = band %a, %b"));
  EXPECT_TRUE(is_reached("%a = ult 70000, %i; %b = ult %i, 70003; %ok = band %a, %b"));
  EXPECT_TRUE(is_reached("%f = iand %i, 0xff0000; %ok = ieq %f, 0xab0000"));
  EXPECT_TRUE(is_reached("%d = fsub %x, 5000.0; %a = fabs %d; %ok = flt %a, 0.25"));
  EXPECT_TRUE(is_reached("%s = fmul %x, 0.5; %w: i32 = f2s %s; %ok = ieq %w, 4321"));
  EXPECT_TRUE(is_reached("%v = load @q; %ok = ieq %v, 555555"));
  EXPECT_TRUE(is_reached("%ok = ieq @n, 4242"));
  EXPECT_TRUE(is_reached("%d = udiv @n, 1000; %m = umod 5, %d; %ok = copy true"));
  EXPECT_TRUE(
      is_reached("%a = ieq %i, 70001; %ok = if %a { %b = ieq %j, 90002; exit %b } else { exit false }"));
}

TEST(Compare, TriesThresholdsLabelsAndWhatOnlyTheChangedModuleTestsFor) {
  EXPECT_TRUE(is_caught("%r = ult %i, 70000", "%r = ule %i, 70000", "bool"));
  EXPECT_TRUE(is_caught("%r = flt %x, 7000.5", "%r = fle %x, 7000.5", "bool"));
  EXPECT_TRUE(may_become("%r = ult %i, 70001", "%r = ule %i, 70000", "bool"));
  EXPECT_TRUE(is_caught("%r = switch %i { case 1, 70000 { exit 5 }; case default { exit 6 } }",
                        "%r = switch %i { case 1 { exit 5 }; case default { exit 6 } }", "i32"));
  EXPECT_TRUE(is_caught("%r = copy %j", "%k = ieq %i, 0x600dcafe; %r = select %k, 99, %j", "i32"));
}

TEST(Compare, DrawsFromConstantsWhereNoInputIsCompared) {
  const auto counting = [](const std::string& stored) {
    return "loop ^l (%k = 0) { %done = ult %i, %k; if %done { exit ^l }; %late = ieq %k, 777; if %late { "
           "store @p, " +
           stored + " }; %next = iadd %k, 1; repeat %next }";
  };
  EXPECT_NE(compare_modules(module_of(counting("1"), "void"), module_of(counting("2"), "void"),
                            {.runs = 40, .guided_runs = 40})
                .difference,
            "");
}

TEST(Compare, AFullValueMayReplaceARelaxedOneButNotTheReverse) {
  EXPECT_TRUE(may_become("%r = fmul %x, %y [relaxed]", "%r = fmul %x, %y", "f32"));
  EXPECT_TRUE(may_become("%p = fmul %x, %y [relaxed]; %r = fadd %p, %z",
                         "%p = fmul %y, %x [relaxed]; %r = fadd %p, %z", "f32"));
  EXPECT_TRUE(is_caught("%r = fmul %x, %y", "%r = fmul %x, %y [relaxed]", "f32"));
  EXPECT_TRUE(is_caught("%r = iadd %i, 100000", "%r = iadd %i, 100000 [relaxed]", "i32"));
}

TEST(Compare, CountsNoCodeThatCanNeverRun) {
  const Module module = module_of(
      "if false { store @p, 1 }; switch 2 { case 1 { store @p, 2 }; case default { store @p, 3 } }", "void");
  const Reach reach = compare_modules(module, module).original;
  EXPECT_EQ(reach.instructions, 2);
  EXPECT_EQ(reach.reached, 2);
}

TEST(Compare, SaysWhenItCannotTell) {
  EXPECT_THAT(may_become("unreachable", "", "void").message(), HasSubstr("no run was conclusive"));
  const Comparison endless =
      compare_modules(module_of("loop {}", "void"), module_of("", "void"), {.runs = 2});
  EXPECT_EQ(endless.conclusive_runs, 0);
  EXPECT_THAT(endless.last_obstacle, HasSubstr("does not finish"));
  EXPECT_TRUE(is_caught("", "loop {}", "void"));
}

}  // namespace
}  // namespace satura::check
