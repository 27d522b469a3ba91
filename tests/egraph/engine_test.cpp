// The search with rules of the test's own, and none that is built in.
#include <gmock/gmock.h>

#include "api/pipeline.h"
#include "egraph/explore.h"
#include "passes/mark_tolerances.h"
#include "rules/rule_set.h"
#include "tests/support/kept_accuracy.h"
#include "text/parser.h"
#include "text/printer.h"

namespace satura::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kRotate = "explore rotate: iand(a, iand(b, c)) => (a & b) & c\n";

class Engine : public testing::Test {
 protected:
  void load(std::string_view rules, std::string_view function) {
    set_.load("test.rules", rules);
    rules_ = Rulebook(set_.tables());
    module_ = parse_module(function);
  }

  std::string saturated(std::string_view rules, std::string_view function) {
    load(rules, function);
    mark_tolerances(module_);
    saturate(module_, FunctionId(0), rules_);
    return print_module(module_);
  }

  RuleSet set_;
  Rulebook rules_;
  Module module_;
};

TEST_F(Engine, ComposesStepsThatGainNothingAlone) {
  const std::string text = saturated(std::string(kRotate) + "explore absorb: iand(a, ior(a, b)) => a", R"(
    fn @f(%p: i32, %q: i32, %r: i32, %s: i32, %t: i32) -> i32 {
      %wide = ior %p, %q
      %a = iand %wide, %r
      %b = iand %a, %s
      %c = iand %b, %t
      %d = iand %c, %p
      return %d
    })");
  EXPECT_THAT(text, Not(HasSubstr("ior")));
  EXPECT_EQ(rules_.saturated_functions, 1U);
  EXPECT_EQ(rules_.spent_functions, 0U);
}

// Both operands of the last op are towers over one product, which is grouped in two ways.
std::string towers(std::string_view type, std::string_view product, std::string_view above,
                   std::string_view last, std::string_view flags) {
  return format(R"(fn @f(%p: {0}, %q: {0}, %r: {0}) -> {0} {{
      %pq = {1} %p, %q {4}
      %left = {1} %pq, %r {4}
      %qr = {1} %q, %r {4}
      %right = {1} %p, %qr {4}
      %l1 = {2} %left {4}
      %l2 = {2} %l1 {4}
      %l3 = {2} %l2 {4}
      %r1 = {2} %right {4}
      %r2 = {2} %r1 {4}
      %r3 = {2} %r2 {4}
      %result = {3} %l3, %r3 {4}
      return %result
    }})",
                type, product, above, last, flags);
}

TEST_F(Engine, CongruenceClimbs) {
  EXPECT_THAT(saturated(std::string(kRotate) + "cancel: ixor(a, a) => 0",
                        towers("i32", "iand", "bit_reverse", "ixor", "")),
              HasSubstr("return 0"));
}

constexpr std::string_view kFloatRules = R"(
  explore rotate: fmin(a, fmin(b, c)) => fmin(fmin(a, b), c)  needs nnan, nsz
  same: fmax(a, a) => a)";

TEST_F(Engine, FloatsThatLeadToEachOtherShareAClass) {
  EXPECT_THAT(saturated(kFloatRules, towers("f32", "fmin", "fabs", "fmax", "[fast]")),
              Not(HasSubstr("fmax")));
}

TEST_F(Engine, PreciseFloatsStayApart) {
  EXPECT_THAT(saturated(kFloatRules, towers("f32", "fmin", "fabs", "fmax", "[precise]")), HasSubstr("fmax"));
}

// `p & 0` and `q & 0` both lead to 0, and neither may come to stand for the other or for 0.
TEST_F(Engine, AWayHasNoWayBack) {
  load("explore zero: iand(a, 0) => 0", R"(fn @f(%p: i32, %q: i32) -> i32 {
      %a = iand %p, 0
      %b = iand %q, 0
      %sum = iadd %a, %b
      return %sum
    })");
  Body& body = module_.functions[FunctionId(0)].body;
  const Focus focus = find_focus(module_, body);
  const SaturateOptions options;
  Graph graph(module_, body, focus, rules_, options);
  EXPECT_TRUE(explore(graph, kUsualBudget).is_saturated);
  ASSERT_TRUE(graph.has_ways());
  for (const WayId way : HandleRange(WayId(0), graph.next_way())) {
    EXPECT_NE(graph[graph[way].from].op, Op::constant);
    EXPECT_NE(graph[graph[way].node].op, Op::iand);
  }
}

// Only the second form shows that the value is small, and that one is dearer.
TEST_F(Engine, AClassKnowsWhatAnyMemberShows) {
  EXPECT_THAT(saturated(R"(explore widen: isub(a, iand(a, #m)) => (a & ~m) ^ ~~(a & ~m & 0)
                           explore fits:  umin(a, #b) => a  if highest(a) <= b)",
                        R"(fn @f(%p: i32) -> i32 {
      %high = iand %p, -16
      %low = isub %p, %high
      %r = umin %low, 100
      return %r
    })"),
              Not(HasSubstr("umin")));
}

TEST_F(Engine, ARuleThatExplodesLeavesRoomForOthers) {
  std::string function = "fn @f(%v0: i32, %q: i32) -> i32 {\n";
  for (int i = 0; i < 24; ++i)
    function += format("%c{0} = imul %q, {1}\n%v{2} = iand %v{0}, %c{0}\n", i, 3 + 2 * i, i + 1);
  function += "%r = bit_reverse %v24\nreturn %r }";
  const std::string text = saturated(std::string(kRotate) + R"(
    explore first:  bit_reverse(a) => isign(a)
    explore second: isign(a) => iabs(a)
    explore third:  iabs(a) => ineg(a)
    explore fourth: ineg(a) => a)",
                                     function);
  EXPECT_THAT(text, HasSubstr("return %v24"));
  EXPECT_EQ(rules_.spent_functions, 1U);
}

TEST(Effort, MoreNeverGivesACostlierResult) {
  RuleSet set;
  set.load("test.rules", R"(explore rotate: OP(a, OP(b, c)) => OP(OP(a, b), c)  for OP in iadd, imul
                            explore spread: imul(a, iadd(b, c)) => a * b + a * c
                            explore factor: iadd(imul(a, b), imul(a, c)) => a * (b + c))");
  set.append(builtin_rules());
  uint32_t gains = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Choices choices(seed);
    const std::string text = random_arithmetic(choices, seed % 2 == 0 ? Sort::integer : Sort::floating);
    const auto price_after = [&](Effort effort, const Budget& measure) {
      Module module = parse_module(text);
      run_pipeline(module, {.level = Level::simplify});
      Body& body = module.functions[FunctionId(0)].body;
      tolerate_all(body);
      Rulebook rules(set.tables());
      saturate(module, FunctionId(0), rules, {.effort = effort});
      return price_of(module, body, Goal::speed, measure);
    };
    const auto expect_falling = [&](std::initializer_list<Effort> efforts, const Budget& measure) {
      int64_t last = INT64_MAX;
      for (const Effort effort : efforts) {
        const int64_t price = price_after(effort, measure);
        EXPECT_LE(price, last) << text;
        gains += last != INT64_MAX && price < last ? 1 : 0;
        last = price;
      }
    };
    expect_falling({{1, 0}, {2, 0}, kUsualEffort}, kUsualBudget);
    expect_falling({kUsualEffort, {kUsualEffort.usual_rounds, 1}, kThoroughEffort}, kThoroughBudget);
  }
  EXPECT_GE(gains, 10U);
}

}  // namespace
}  // namespace satura::test
