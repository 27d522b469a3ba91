// Each case is a rewrite that the search must find harmful, beside a near miss that it must let pass.
#include "check/damage.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <string>

#include "text/parser.h"

namespace satura::check {
namespace {

using testing::HasSubstr;
using testing::Not;

enum class Result : uint8_t { returned, colour, colour_texel, data_texel };

// The lines of a body are separated by semicolons. It reads %x, %y, %z, %v, %w and %i, and defines %r.
Module module_of(std::string body, Result result) {
  std::ranges::replace(body, ';', '\n');
  if (result == Result::returned) {
    return parse_module("fn @f(%x: f32, %y: f32, %z: f32, %v: f32x3, %w: f32x3, %i: i32) -> f32 {\n" + body +
                        "\nreturn %r\n}");
  }
  const std::string format = result == Result::colour_texel ? "Rgba16f" : "Rgba32f";
  const std::string write = result == Result::colour ? "store @colour, %r" : R"(
      %target = load @target
      %texel = swizzle %r.xxxx
      OpImageWrite %target i32x2(0, 0) %texel)";
  return parse_module(R"(
    spirv 1.3
    capabilities Shader
    OpMemoryModel Logical GLSL450
    entry Fragment @main "main" (@in, @colour) [OpExecutionMode OriginUpperLeft]
    type $Image = OpTypeImage f32 2D 0 0 0 1 Unknown
    type $Sampled = OpTypeSampledImage $Image
    var @image: ptr<UniformConstant, $Sampled> [OpDecorate Binding 0]
    type $Target = OpTypeImage f32 2D 0 0 0 2 )" +
                      format + R"(
    var @target: ptr<UniformConstant, $Target> [OpDecorate Binding 1]
    var @in: ptr<Input, f32x3> [OpDecorate Location 0]
    var @colour: ptr<Output, f32> [OpDecorate Location 0]
    fn @main() {
      %v = load @in
      %x = swizzle %v.x
      %y = swizzle %v.y
      %z = swizzle %v.z
    )" + body + "\n" + write +
                      "\n}");
}

DamageReport search(const std::string& before, const std::string& after, Result result = Result::returned) {
  const Module changed = module_of(after, result);
  return search_for_damage(module_of(before, result), std::array{&changed}, {.least_runs = 2000}).front();
}

// The names of all that it finds.
std::string harms(const std::string& before, const std::string& after, Result result = Result::returned) {
  const DamageReport report = search(before, after, result);
  std::string names;
  for (size_t kind = 0; kind < kHarmNames.size(); ++kind) {
    if (report.findings[kind].runs != 0) names += (names.empty() ? "" : ", ") + std::string(kHarmNames[kind]);
  }
  return names.empty() ? (report.runs > 100 ? "none" : "too few runs") : names;
}

const auto kIsDamage = testing::StartsWith("damage");

TEST(Damage, NamesThePlaceTheThreeValuesAndTheInputsThatMatter) {
  const std::string text =
      search("%d = fsub %x, %y; %r = fadd %d, 1e-3", "%s = fadd %x, 1e-3; %r = fsub %s, %y")[Harm::damage]
          .first;
  EXPECT_THAT(text,
              testing::ContainsRegex("^function f, with chosen floats: at event 1, the return, result is "
                                     ".*, not .*; the reference is .*\n  argument 0 = .*\n  argument 1 = "));
  EXPECT_THAT(text, Not(HasSubstr("argument 2")));
}

TEST(Damage, ADifferenceThatCancelsMustComeFirst) {
  const std::string peak =
      "%c = fmul %x, %x; %a = fmul %y, %y; %d = fsub 1.0, %c; %s = fadd %d, %a; %r = fdiv 1.0, %s";
  EXPECT_THAT(
      harms(peak,
            "%c = fmul %x, %x; %a = fmul %y, %y; %d = fadd 1.0, %a; %s = fsub %d, %c; %r = fdiv 1.0, %s"),
      kIsDamage);
  EXPECT_EQ(
      harms(peak,
            "%c = fmul %x, %x; %a = fmul %y, %y; %d = fsub %c, 1.0; %s = fsub %a, %d; %r = fdiv 1.0, %s"),
      "none");
}

TEST(Damage, TermsOfOneSignAndFactorsMayBeRegrouped) {
  const std::string squares = "%a = fmul %x, %x; %b = fmul %y, %y; %c = fmul %z, %z;";
  EXPECT_EQ(
      harms(squares + "%s = fadd %a, %b; %r = fadd %s, %c", squares + "%s = fadd %b, %c; %r = fadd %a, %s"),
      "none");
  EXPECT_EQ(harms("%p = fmul %x, %y; %r = fmul %p, %z", "%p = fmul %y, %z; %r = fmul %x, %p"), "none");
  EXPECT_THAT(harms("%p = fadd %x, %y; %r = fadd %p, %z", "%p = fadd %y, %z; %r = fadd %x, %p"), kIsDamage);
}

TEST(Damage, WhatWasInaccurateMayChange) {
  const std::string cancelling = "%s = fadd %x, %y; %r = fsub %s, %x";
  EXPECT_EQ(harms(cancelling, "%r = copy %y"), "none");
  EXPECT_THAT(harms("%r = fmul %y, 1.0", cancelling), kIsDamage);
  // Here 64 bits are just as wrong as 32.
  EXPECT_EQ(harms("%s = fadd %x, 1e30; %r = fsub %s, 1e30", "%r = copy %x"), "none");
  EXPECT_EQ(harms("%e = fexp %x; %l = flog %e; %r = fmax %l, -1e4", "%r = fmax %x, -1e4"), "none");
}

TEST(Damage, AColourIsMeasuredAgainstOne) {
  const std::string small = "%t = fclamp %x, 0.0, 1.0; %r = fmul %t, 1e-3";
  const std::string coarse =
      "%t = fclamp %x, 0.0, 1.0; %p = fmul %t, 1e-3; %s = fadd %p, 1.0; %r = fsub %s, 1.0";
  EXPECT_THAT(harms(small, coarse), kIsDamage);
  EXPECT_EQ(harms(small, coarse, Result::colour), "none");
  EXPECT_EQ(harms(small, coarse, Result::colour_texel), "none");
  EXPECT_THAT(harms(small, coarse, Result::data_texel), kIsDamage);
  EXPECT_THAT(harms(small, "%t = fclamp %x, 0.0, 1.0; %r = fmul %t, 0.02", Result::colour), kIsDamage);
}

TEST(Damage, HashesAndRoundingsKeepTheirOwnResult) {
  const std::string hash = "; %s = fsin %n; %m = fmul %s, 43758.5453; %r = ffract %m";
  EXPECT_THAT(harms("%c = fmul %x, 3.0; %n = fmul %c, 7.0" + hash, "%n = fmul %x, 21.0" + hash), kIsDamage);
  EXPECT_EQ(harms("%c = fmul %x, 4.0; %n = fmul %c, 7.0" + hash, "%n = fmul %x, 28.0" + hash), "none");
  EXPECT_THAT(harms("%q = fdiv %x, %y; %p = fmul %q, %y; %r = ffloor %p", "%r = ffloor %x"), kIsDamage);
  EXPECT_THAT(harms("%s = fadd %x, 12582912.0; %r = fsub %s, 12582912.0", "%r = copy %x"), kIsDamage);
  // A comparison does not turn a changed hash into a tie.
  const std::string coin = "; %s = fsin %n; %m = fmul %s, 43758.5453; %h = ffract %m; %r = fstep 0.5, %h";
  EXPECT_EQ(harms("%c = fmul %x, 3.0; %n = fmul %c, 7.0" + coin, "%n = fmul %x, 21.0" + coin), "damage");
}

TEST(Damage, RoundingsCanBeLeftToOrdinaryInputs) {
  const auto count = [](const std::string& before, const std::string& after) {
    const Module changed = module_of(after, Result::returned);
    return search_for_damage(module_of(before, Result::returned), std::array{&changed},
                             {.least_runs = 2000, .aims_at_jumps = false})[0][Harm::damage]
        .runs;
  };
  const std::string apart = "%p = fmul %x, 0.317; %q = fmul %p, 1.713; %r = ffloor %q";
  const std::string merged = "%q = fmul %x, 0.543021; %r = ffloor %q";
  EXPECT_THAT(harms(apart, merged), kIsDamage);
  EXPECT_EQ(count(apart, merged), 0U);
  EXPECT_EQ(count("%q = fdiv %x, %y; %p = fmul %q, %y; %r = ffloor %p", "%r = ffloor %x"), 1U);
  EXPECT_EQ(count("%g = ffloor %z; %f = fmul %g, 1e-6; %d = fsub %x, %y; %r = fadd %d, %f",
                  "%g = ffloor %z; %f = fmul %g, 1e-6; %s = fadd %x, %f; %r = fsub %s, %y"),
            1U);
}

TEST(Damage, AGuardMustHoldForAZeroVector) {
  const auto guarded = [](const std::string& test) {
    return test + "; %n = normalize %v; %a = swizzle %n.x; %r = select %c, 7.0, %a";
  };
  // The square is a denormal.
  EXPECT_THAT(
      harms(guarded("%l = length %v; %c = flt %l, 1e-20"), guarded("%d = dot %v, %v; %c = flt %d, 1e-40")),
      kIsDamage);
  EXPECT_THAT(
      harms(guarded("%l = length %v; %c = flt %l, 0.5"), guarded("%d = dot %v, %v; %c = flt %d, 0.25")),
      testing::AnyOf("none", "tie"));
  EXPECT_THAT(harms(guarded("%l = length %v; %c = flt %l, %x"),
                    guarded("%d = dot %v, %v; %s = fabs %x; %t = fmul %s, %x; %c = flt %d, %t")),
              kIsDamage);
}

TEST(Damage, NanFollowsIeeeWhateverTheFlags) {
  EXPECT_THAT(harms("%s = fsqrt %x [fast]; %c = isnan %s [fast]; %r = select %c, 7.0, %y", "%r = copy %y"),
              kIsDamage);
  // Drivers differ in the power of a negative number.
  EXPECT_EQ(harms("%p = fpow %x, 2.0; %r = fmax %p, 0.0", "%r = fmul %x, %x"), "none");
  EXPECT_THAT(harms("%r = fmul %x, %x", "%r = fpow %x, 2.0"), kIsDamage);
}

TEST(Damage, ADriversChoiceMustNotComeToMatter) {
  const std::string weights = "%u = fsub 1.0, %z; %a = fmul %x, %u; %b = fmul %y, %z; %r = fadd %a, %b";
  EXPECT_THAT(search(weights, "%r = fmix %x, %y, %z")[Harm::damage].first,
              HasSubstr("if the GPU computes mix as"));
  const std::string lanes = "%p = fmul %v, %w; %a = swizzle %p.x; %b = swizzle %p.y; %c = swizzle %p.z;";
  const std::string in_order = lanes + "%s = fadd %a, %b; %r = fadd %s, %c";
  EXPECT_THAT(search(in_order, "%r = dot %v, %w")[Harm::damage].first, HasSubstr("from its last lane"));
  EXPECT_EQ(harms("%r = dot %v, %w", in_order), "none");
}

TEST(Damage, AGuardThatOnlyKeptItFiniteIsAKindOfItsOwn) {
  EXPECT_EQ(harms("%d = dot %v, (0.3, -0.6, 0.1); %s = fadd %d, 1e-9; %r = fdiv 1.0, %s",
                  "%u = swizzle %v.xyz, 1.0; %s = dot %u, (0.3, -0.6, 0.1, 1e-9); %r = fdiv 1.0, %s"),
            "lost guard");
}

TEST(Damage, ATieIsAKindOfItsOwn) {
  const std::string pick = "; %r = select %c, 1.0, 2.0";
  const std::string before = "%p = fmul %x, 2.0; %c = flt %p, 0.7" + pick;
  EXPECT_EQ(harms(before, "%c = flt %x, 0.35" + pick), "none");
  EXPECT_EQ(harms(before, "%c = fle %x, 0.35" + pick), "tie");
  EXPECT_THAT(harms(before, "%c = flt %x, 0.3501" + pick), kIsDamage);
  // No rounding moves a zero.
  EXPECT_EQ(harms("%c = flt 0.0, %x" + pick, "%c = fle 0.0, %x" + pick), "damage");
}

TEST(Damage, TheSignOfAZeroIsAKindOfItsOwn) {
  const std::string sign = "; %q = fdiv 1.0, %n; %r = fclamp %q, -1.0, 1.0";
  EXPECT_EQ(harms("%n = fsub 0.0, %x" + sign, "%n = fneg %x" + sign), "zero sign");
}

TEST(Damage, OnlyAChainOfThreeFactorsIsExcused) {
  const std::string large = "%a = fmin %x, 3e38; %b = fmin %y, 3e38; %c = fmin %z, 3e38;";
  EXPECT_EQ(harms(large + "%p = fmul %a, %b; %r = fmul %p, %c", large + "%p = fmul %b, %c; %r = fmul %a, %p"),
            "excused");
  EXPECT_THAT(harms("%a = fdiv %x, %z; %b = fdiv %y, %z; %r = fmul %a, %b",
                    "%p = fmul %x, %y; %q = fmul %z, %z; %r = fdiv %p, %q"),
              kIsDamage);
  EXPECT_THAT(harms("%p = fmul %x, 1e-30; %q = fmul %p, %y; %r = fmul %q, 1e30",
                    "%p = fmul %x, 1e30; %q = fmul %p, %y; %r = fmul %q, 1e-30"),
              kIsDamage);
}

TEST(Damage, SixteenBitsHaveTheirOwnRange) {
  const auto product = [](const std::string& type, const std::string& flags, bool squares_first) {
    const std::string first = squares_first ? "%h" : "0.001", second = squares_first ? "0.001" : "%h";
    return "%h: " + type + (type == "f16" ? " = f2f %x" : " = copy %x") + "; %p = fmul %h, " + first + flags +
           "; %q = fmul %p, " + second + flags + (type == "f16" ? "; %r: f32 = f2f %q" : "; %r = copy %q");
  };
  EXPECT_EQ(harms(product("f32", "", false), product("f32", "", true)), "none");
  EXPECT_THAT(harms(product("f16", "", false), product("f16", "", true)), kIsDamage);
  EXPECT_THAT(
      search(product("f32", " [relaxed]", false), product("f32", " [relaxed]", true))[Harm::damage].first,
      HasSubstr("16 bits for RelaxedPrecision"));
  EXPECT_EQ(harms(product("f32", " [relaxed]", false), product("f32", "", true)), "none");
}

TEST(Damage, ItSeesThroughLoopsAndFloatsLoadedAsIntegers) {
  const auto sum = [](const std::string& step) {
    return "%f: f32 = bitcast %i; %r = loop ^l (%n = 0, %s = %x) {; %done = ieq %n, 2; if %done { exit ^l %s "
           "};" +
           step + "; %m = iadd %n, 1; repeat %m, %t; }";
  };
  EXPECT_THAT(
      harms(sum("%d = fsub %f, 1000.0; %t = fadd %s, %d"), sum("%d = fadd %s, %f; %t = fsub %d, 1000.0")),
      kIsDamage);
  EXPECT_EQ(
      harms(sum("%d = fsub %f, 1000.0; %t = fadd %s, %d"), sum("%d = fsub 1000.0, %f; %t = fsub %s, %d")),
      "none");
}

TEST(Damage, TexelsAreInputsAndEffectsAreResults) {
  const std::string sample =
      "%m = load @image; %u = swizzle %v.xy; %t: f32x4 = OpImageSampleImplicitLod %m %u; %a = swizzle %t.x;";
  const std::string before = sample + "%d = fsub 1.0, %a; %s = fadd %d, 1e-9; %r = fdiv 1.0, %s";
  EXPECT_THAT(
      search(before, sample + "%s = fsub 1.0, %a; %r = fdiv 1.0, %s", Result::colour)[Harm::damage].first,
      HasSubstr("texels and other unknown results, in order = "));
  const std::string clip = "; %c = isnan %q; if %c { discard }; %r = copy 1.0";
  EXPECT_THAT(
      search("%s = fsqrt %x; %q = fdiv %x, %s" + clip, "%q = fsqrt %x" + clip, Result::colour)[Harm::damage]
          .first,
      HasSubstr("a discard, the return happens instead"));
}

TEST(Damage, EachChangedModuleHasItsOwnReport) {
  const Module original = module_of("%d = fsub %x, %y; %r = fadd %d, %z", Result::returned);
  const Module harmless = module_of("%d = fsub %y, %x; %r = fsub %z, %d", Result::returned);
  const Module harmful = module_of("%s = fadd %x, %z; %r = fsub %s, %y", Result::returned);
  const std::vector<DamageReport> reports = search_for_damage(original, std::array{&harmful, &harmless});
  EXPECT_EQ(reports[0][Harm::damage].runs, 1U);
  EXPECT_EQ(reports[1][Harm::damage].runs, 0U);
  EXPECT_GT(reports[1].runs, reports[0].runs);
}

}  // namespace
}  // namespace satura::check
