// What shaders rely on although their float freedoms do not promise it. docs/numerics.md lists the cases.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "api/pipeline.h"
#include "egraph/saturate.h"
#include "rules/rulebook.h"
#include "support/format.h"
#include "tests/support/straight_line.h"
#include "text/parser.h"
#include "text/printer.h"

namespace satura::test {
namespace {

// Each line of `code` is an instruction with every freedom, and the last defines %r.
std::string function(const std::string& parameters, const std::string& code,
                     const std::string& flags = "fast", const std::string& type = "f32") {
  std::string text = "fn @f(" + parameters + ") -> " + type + " {\n";
  for (size_t start = 0; start < code.size();) {
    const size_t end = std::min(code.find(';', start), code.size());
    text += code.substr(start, end - start) + " [" + flags + "]\n";
    start = end + 1;
  }
  return text + "return %r\n}\n";
}

Module optimized(const std::string& text, Level level, Exactness exactness = Exactness::as_declared) {
  Module module = parse_module(text);
  run_pipeline(module, {.level = level, .verify_each_pass = true, .exactness = exactness});
  return module;
}

class Numerics : public testing::TestWithParam<Level> {
 protected:
  static void expect_close(const std::string& text, const Numbers& inputs, double relative_error,
                           uint32_t bits = 32) {
    Module before = parse_module(text);
    Module after = optimized(text, GetParam());
    const Numbers wanted = result_of(before, inputs, bits), found = result_of(after, inputs, bits);
    for (size_t i = 0; i < wanted.size(); ++i) {
      ASSERT_TRUE(std::isfinite(wanted[i])) << text;
      EXPECT_LE(std::fabs(found[i] - wanted[i]), std::fabs(wanted[i]) * relative_error)
          << wanted[i] << " became " << found[i] << "\n"
          << print_module(after);
    }
  }
};

TEST_P(Numerics, HashesKeepEveryBit) {
  const std::string text =
      function("%x: f32, %y: f32",
               "%a = fmul %x, 0.37; %b = fadd %a, %y; %c = fmul %b, 12.9898; %d = fmul %c, 0.7; %s = fsin %d;"
               "%n = fmul %s, 43758.5453; %r = ffract %n");
  const std::string permute = function(
      "%x: f32",
      "%a = fmul %x, 34.0; %b = fadd %a, 1.0; %c = fmul %b, %x; %d = fmul %c, 0.00346020761; %e = ffloor %d;"
      "%f = fmul %e, 289.0; %g = fsub %c, %f; %h = fmul %g, 0.024390243; %r = ffract %h");
  for (int i = 1; i < 300; i += 13) {
    expect_close(text, {i * 1.25, 7.0 - i}, 0);
    expect_close(permute, {i * 1.0}, 0);
  }
}

TEST_P(Numerics, RoundingTricksRound) {
  expect_close(function("%x: f32", "%a = fadd %x, 12582912.0; %r = fsub %a, 12582912.0"), {2.75}, 0);
  expect_close(function("%x: f32, %k: f32", "%a = fadd %x, %k; %b = fsub %a, %k; %r = fmul %b, 3.0"),
               {2.75, 12582912}, 0);
  expect_close(
      function("%x: f32", "%a = fdiv %x, 49.0; %b = fmul %a, 7.0; %c = fmul %b, 7.0; %r = ffloor %c"), {3},
      0);
}

TEST_P(Numerics, CompensatedSumsKeepTheirError) {
  expect_close(function("%sum: f32, %y: f32", "%t = fadd %sum, %y; %d = fsub %t, %sum; %r = fsub %d, %y"),
               {1e8, 3}, 0);
  const std::string two_sum =
      function("%a: f32, %b: f32",
               "%s = fadd %a, %b; %v = fsub %s, %a; %u = fsub %s, %v; %p = fsub %a, %u; %q = fsub %b, %v;"
               "%r = fadd %p, %q");
  expect_close(two_sum, {1e8, 3}, 0);
  expect_close(two_sum, {3, 1e8}, 0);
  expect_close(
      function("%a: f32", "%c = fmul %a, 4097.0; %d = fsub %c, %a; %high = fsub %c, %d; %r = fsub %a, %high"),
      {1.2345678806304932}, 0);
}

TEST_P(Numerics, GuardsAgainstZeroHold) {
  expect_close(function("%x: f32", "%a = fsub 1.0, %x; %b = fadd %a, 1e-9; %r = fdiv 1.0, %b"), {1}, 1e-6);
  expect_close(function("%x: f32, %y: f32, %z: f32",
                        "%a = fmax %x, 1e-30; %b = fmax %y, 1e-30; %c = fdiv %z, %a; %r = fdiv %c, %b"),
               {0, 0, 0x1p-100}, 1e-6);
  expect_close(
      function("%x: f32",
               "%a = fmax %x, 0.3; %b = fsub %a, 0.3; %c = fmul %b, 1.7; %d = fmul %c, 0.9; %r = fsqrt %d"),
      {0}, 0);
}

TEST_P(Numerics, DifferencesOfLargeCoordinatesStayExact) {
  const Numbers inputs = {6378137.5, 6378137, 0x1.3p-4};
  expect_close(function("%p: f32, %eye: f32, %o: f32",
                        "%d = fsub %p, %eye; %a = fadd %d, %o; %b = fmul %a, 0.3; %r = fadd %b, 0.7"),
               inputs, 1e-6);
  expect_close(function("%p: f32", "%d = fsub %p, 6378137.0; %a = fmul %d, 0.3; %r = fadd %a, 0.7"), inputs,
               1e-6);
  expect_close(function("%t: f32, %a: f32", "%d = fsub 1.0, %t; %r = fmul %d, %a"),
               {1 - 0x1p-20, 1.2345678806304932}, 1e-6);
}

TEST_P(Numerics, EqualNeighboursShowNoEdge) {
  const std::string text =
      function("%k: f32, %a: f32, %b: f32, %c: f32, %d: f32",
               "%centre = fdiv %k, %a; %left = fdiv %k, %b; %right = fdiv %k, %c; %up = fdiv %k, %d;"
               "%p = fsub %centre, %left; %q = fsub %centre, %right; %s = fsub %centre, %up; %t = fadd %p, "
               "%q; %r = fadd %t, %s");
  for (int depth = 3; depth < 40; ++depth)
    expect_close(text, {100, depth * 1.0, depth * 1.0, depth * 1.0, depth * 1.0}, 0);
}

TEST_P(Numerics, NarrowValuesDoNotOverflow) {
  for (const auto& [type, flags] :
       {std::pair<std::string, std::string>{"f16", "fast"}, {"f32", "fast, relaxed"}}) {
    const std::string scalars = format("%a: {0}, %b: {0}, %v: {0}x3", type);
    const std::string vector = type + "x3";
    expect_close(
        function(scalars,
                 "%s = swizzle %a, %a, %a; %t = swizzle %b, %b, %b; %p = fmul %v, %s; %r = fmul %p, %t",
                 flags, vector),
        {1024, 512, 0x1p-8, 0x1p-7, 0x1p-9}, 1e-2, 16);
    expect_close(function(scalars, "%p = fmul %a, 0.25; %q = fmul %b, 0.25; %r = fadd %p, %q", flags, type),
                 {49152, 49152, 0, 0, 0}, 1e-2, 16);
    expect_close(function(scalars, "%p = fsqrt %a; %c = flt %p, %b; %r = select %c, %a, %b", flags, type),
                 {1024, 512, 0, 0, 0}, 0, 16);
  }
}

TEST_P(Numerics, ExactKeepsEveryBit) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    Choices choices(seed);
    const std::string text = random_arithmetic(choices, Sort::floating);
    Module before = parse_module(text);
    Module after = optimized(text, GetParam(), Exactness::all);
    const Numbers inputs = random_inputs(choices, Sort::floating);
    ASSERT_EQ(result_of(before, inputs, 32), result_of(after, inputs, 32)) << text;
  }
}

// In units of the last place of the largest value that the original computes on the way.
TEST_P(Numerics, ErrorsStayAsSmallAsTheInputs) {
  Numbers errors_before, errors_after;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    Choices choices(seed);
    const std::string text = random_arithmetic(choices, Sort::floating);
    Module before = parse_module(text);
    // Returned values would leave most sums as they are.
    Module after = optimized(text, Level::simplify);
    tolerate_all(after.functions[FunctionId(0)].body);
    Rulebook rules;
    saturate(after, FunctionId(0), rules,
             {.goal = GetParam() == Level::size ? Goal::size : Goal::speed,
              .effort = GetParam() == Level::thorough ? kThoroughEffort : kUsualEffort});
    for (int run = 0; run < 5; ++run) {
      const Numbers inputs = random_inputs(choices, Sort::floating);
      double largest = 0;
      for (const Numbers& value : evaluate_body(before, before.functions[FunctionId(0)].body, inputs, 64)) {
        for (const double lane : value) largest = std::max(largest, std::fabs(lane));
      }
      const Numbers truth = result_of(before, inputs, 64);
      const auto error_of = [&](Module& module) {
        const Numbers found = result_of(module, inputs, 32);
        double error = 0;
        for (size_t i = 0; i < truth.size(); ++i)
          error = std::max(error, std::isnan(found[i]) ? INFINITY : std::fabs(found[i] - truth[i]));
        return error / (largest * 0x1p-23);
      };
      errors_before.push_back(error_of(before));
      errors_after.push_back(error_of(after));
    }
  }
  std::ranges::sort(errors_before);
  std::ranges::sort(errors_after);
  for (const double share : {0.5, 0.99, 1.0}) {
    const auto at = static_cast<size_t>(share * static_cast<double>(errors_before.size() - 1));
    std::printf("error at %3.0f%%: %.2f before, %.2f after\n", share * 100, errors_before[at],
                errors_after[at]);
    EXPECT_LE(errors_after[at], errors_before[at] * (share < 1 ? 1.5 : 4));
  }
}

INSTANTIATE_TEST_SUITE_P(Levels, Numerics, testing::Values(Level::saturate, Level::thorough, Level::size));

}  // namespace
}  // namespace satura::test
