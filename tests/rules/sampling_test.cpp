// Every built-in rule, at every size that it matches: the pattern is built with sampled constants, the real
// matcher and builder replace it, and both sides are evaluated on sampled inputs.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "rules/rule_set.h"
#include "tests/rules/sampler.h"

namespace satura::test {
namespace {

TEST(Sampling, EveryBuiltInRuleFiresAndKeepsValues) {
  const RuleTables& tables = builtin_rules();
  ASSERT_GE(tables.rules.size(), 120U);
  for (const Rule& rule : tables.rules) {
    const Samples samples = sample_rule(tables, rule);
    EXPECT_EQ(samples.counterexample, "") << rule.name;
    EXPECT_GT(samples.compared, 0U) << rule.name << " never fired on defined values";
  }
}

TEST(Sampling, CatchesPlantedMistakes) {
  RuleSet wrong;
  wrong.load("wrong.rules", R"(
    swapped:          ineg(isub(a, b))      => a - b
    rounds_down:      sdiv(a, #b)           => sshr(a, find_lsb(b))  if is_power_of_two(b)
    forgets_zero:     fadd(a, 0.0)          => a
    forgets_nan:      bnot(flt(a, b))       => b <= a
    only_at_32_bits:  iand(a, 0xff)         => a & (-1 >> 24)  if bits(a) >= 32
    drops_the_mask:   ishl(a, iand(n, 7))   => a << n
    not_even_close:   fpow(a, 2.0)          => a + a  needs inexact
  )");
  const RuleTables tables = wrong.tables();
  for (const Rule& rule : tables.rules) EXPECT_NE(sample_rule(tables, rule).counterexample, "") << rule.name;
}

}  // namespace
}  // namespace satura::test
