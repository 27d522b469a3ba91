// Every alternative that enters the e-graph is checked, whether or not extraction would take it.
#include "egraph/generate/generators.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "api/pipeline.h"
#include "egraph/explore.h"
#include "egraph/generate/maker.h"
#include "support/error.h"
#include "tests/support/kept_accuracy.h"
#include "tests/support/soak.h"
#include "text/parser.h"
#include "text/printer.h"

namespace satura::test {
namespace {

using Counts = std::map<std::string_view, uint32_t>;

// At 64 bits only the rounding of new constants is left.
bool agree(const Numbers& a, const Numbers& b, double tolerance) {
  return std::ranges::equal(a, b, [&](double x, double y) { return std::fabs(x - y) <= tolerance; });
}

void check_accuracy(const Graph& graph, Choices& choices, const std::string& text) {
  const Numbers inputs = cancelling_inputs(choices, random_inputs(choices, Sort::floating).size());
  const KeptAccuracy accuracy(graph.module(), graph.body(), inputs, std::vector<bool>(inputs.size()),
                              choices);
  for (const Value node : graph.originals()) {
    for (WayId way = graph.first_way(node); way && accuracy.is_in_range(node); way = graph[way].next) {
      const std::string_view source = graph[way].source;
      if (std::ranges::count(generator::kAll, source) == 0) continue;
      EXPECT_TRUE(accuracy.keeps(generator::keeps(source), node, graph[way].node))
          << source << " on " << testing::PrintToString(inputs) << "\n"
          << text;
    }
  }
}

void check_ways(uint64_t seed, Sort sort, Counts& counts) {
  Choices choices(seed);
  const std::string text = random_arithmetic(choices, sort);
  Module module = parse_module(text);
  run_pipeline(module, {.level = Level::simplify});
  Body& body = module.functions[FunctionId(0)].body;
  tolerate_all(body);

  const Focus focus = find_focus(module, body);
  Rulebook rules;
  const SaturateOptions options{.checks_generators = true};
  Graph graph(module, body, focus, rules, options);
  explore(graph, seed % 4 == 0 ? kThoroughBudget : kUsualBudget);

  const Table<Value, Numbers> values = evaluate_body(module, body, random_inputs(choices, sort), 64);
  // The largest magnitude on the way to a node, against which its errors are small.
  Table<Value, double> sizes(body.size());
  for (const Value node : body.values()) {
    for (const double lane : values[node]) sizes[node] = std::max(sizes[node], std::fabs(lane));
    for (const Value arg : body[node].args()) sizes[node] = std::max(sizes[node], sizes[arg]);
  }
  for (const Value node : body.values()) {
    for (WayId way = graph.first_way(node); way; way = graph[way].next) {
      const Value other = graph[way].node;
      ++counts[graph[way].source];
      ASSERT_EQ(body[node].type, body[other].type) << graph[way].source;
      ASSERT_TRUE(agree(values[node], values[other], sort == Sort::integer ? 0 : 1e-5 * sizes[node]))
          << graph[way].source << " at seed " << seed << ": " << testing::PrintToString(values[node])
          << " became " << testing::PrintToString(values[other]) << "\n"
          << text;
    }
  }
  if (sort == Sort::floating) check_accuracy(graph, choices, text);
}

TEST(Generators, OfferOnlyIdentitiesThatKeepWhatTheySay) {
  Counts counts;
  for (uint64_t seed = first_seed(); seed < first_seed() + (is_soaking() ? 30'000 : 600); ++seed) {
    check_ways(seed, seed % 5 == 1 ? Sort::integer : Sort::floating, counts);
    if (HasFailure()) return;
  }
  for (const std::string_view name : generator::kAll) EXPECT_GE(counts[name], 20U) << name;
}

constexpr std::string_view kProductOfMatrices = R"(fn @f(%p: f32x4x4, %m: f32x4x4, %v: f32x4) -> f32x4 {
  %both = mat_times_mat %p, %m [fast]
  %r = mat_times_vec %both, %v [fast]
  return %r
})";

TEST(Generators, CanBeRefused) {
  for (const bool is_refused : {false, true}) {
    Module module = parse_module(kProductOfMatrices);
    tolerate_all(module.functions[FunctionId(0)].body);
    Rulebook rules;
    if (is_refused) rules.refuse(generator::kMatrixChain);
    saturate(module, FunctionId(0), rules);
    EXPECT_EQ(print_module(module).find("mat_times_mat") != std::string::npos, is_refused);
  }
}

// Offers what `make` builds of the three parameters for the returned value, as a generator would.
template <class Make>
void offer_checked(std::string_view text, bool opens_operand, Make make) {
  Module module = parse_module(text);
  Body& body = module.functions[FunctionId(0)].body;
  const Focus focus = find_focus(module, body);
  Rulebook rules;
  const SaturateOptions options{.checks_generators = true};
  Graph graph(module, body, focus, rules, options);
  const Value root = focus.roots.at(0);
  Maker maker(graph, root);
  if (opens_operand) maker.take_apart(graph[root].arg(0));
  maker.offer(make(maker, Value(0), Value(1), Value(2)), "planted");
}

TEST(IdentityCheck, FindsPlantedSteps) {
  const auto chain = [](Maker& m, Value first, Value second, Value v) {
    return m.apply(Op::mat_times_vec, {first, m.apply(Op::mat_times_vec, {second, v})});
  };
  EXPECT_NO_THROW(offer_checked(kProductOfMatrices, true, chain));
  EXPECT_THROW(offer_checked(kProductOfMatrices, false, chain), InternalError)
      << "it has not heeded the product's flags";
  EXPECT_THROW(offer_checked(kProductOfMatrices, true,
                             [&](Maker& m, Value p, Value q, Value v) { return chain(m, q, p, v); }),
               InternalError);

  constexpr std::string_view kScaledSum = R"(fn @f(%a: f32, %b: f32, %c: f32) -> f32 {
    %sum = fadd %a, %b [fast]
    %r = fmul %sum, 3.0 [fast]
    return %r
  })";
  const auto distribute = [](double factor, Op op) {
    return [=](Maker& m, Value a, Value b, Value) {
      return m.apply(op, {m.apply(Op::fmul, {a, m.scalar(3)}), m.apply(Op::fmul, {b, m.scalar(factor)})});
    };
  };
  EXPECT_NO_THROW(offer_checked(kScaledSum, true, distribute(3, Op::fadd)));
  EXPECT_THROW(offer_checked(kScaledSum, true, distribute(3, Op::fsub)), InternalError);
  EXPECT_THROW(offer_checked(kScaledSum, true, distribute(3.001, Op::fadd)), InternalError);
}

TEST(Extraction, NeverRaisesTheModelledCost) {
  uint32_t improved = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Choices choices(seed);
    const std::string text = random_arithmetic(choices, Sort::floating);
    Module module = parse_module(text);
    run_pipeline(module, {.level = Level::simplify});
    const auto cost = [&] {
      const Estimate estimate = estimate_cost(module, FunctionId(0));
      return estimate.machine + estimate.spirv / 2;
    };
    const double before = cost();
    tolerate_all(module.functions[FunctionId(0)].body);
    Rulebook rules;
    saturate(module, FunctionId(0), rules, {});
    const double after = cost();
    // The model guesses which products will fuse, and guesses afresh for the result.
    EXPECT_LE(after, before * 1.05) << text;
    improved += after < before ? 1 : 0;
  }
  EXPECT_GE(improved, 60U);
}

}  // namespace
}  // namespace satura::test
